#include "models/fusion/votes.hpp"

#include <cmath>
#include <numeric>

#include "core/memory_hints.hpp"

namespace hgcn::fusion {
namespace {

float typical_nearest(const Neighbours& neighbours) {
  double sum = 0;
  int count = 0;
  for (Index node = 0; node < neighbours.size(); ++node) {
    if (const auto own = neighbours[node]; !own.empty()) {
      sum += own.front().similarity;
      ++count;
    }
  }
  return count > 0 ? sum / count : 1;
}

}  // namespace

std::vector<float> log_degrees(const Adjacency& partners) {
  std::vector<float> values(partners.rows());
  for (Index node = 0; node < partners.rows(); ++node) {
    values[node] = std::log1p(partners.degree(node));
  }
  return values;
}

Votes::Votes(const Study& study, const Chance& chance, Similarity similarity)
    : study_(study),
      chance_(chance),
      similarity_(std::move(similarity)),
      scale_(1 / typical_nearest(*similarity_.neighbours)),
      log_degrees_(log_degrees(study.partners(side()))) {}

void Votes::prepare(Side anchors) const {
  if (anchors == side()) {
    return;
  }
  std::call_once(prepared_, [&] {
    const Index nodes = similarity_.neighbours->size();
    reserve_on_huge_pages(electorates_, nodes);
    for (Index node = 0; node < nodes; ++node) {
      electorates_.push_back(electorate(node));
    }
    list_followers();
  });
}

std::vector<std::string> Votes::kinds() const {
  return {3 * kPowers + 1, similarity_.label.kind};
}

Votes::Weights Votes::weights(float similarity) const {
  const float broad = similarity * scale_;
  return {broad, (broad * broad) * (broad * broad)};
}

Votes::Electorate Votes::electorate(Index node) const {
  // These keep a few faint neighbours from counting as a full vote.
  constexpr float kLeastWeight = 0.02F;
  constexpr float kLeastSquares = 0.1F;
  Electorate result;
  Weights total{};
  Weights squares{};
  for (const auto [voter, similarity] : (*similarity_.neighbours)[node]) {
    if (log_degrees_[voter] > 0) {
      const Weights weight = weights(similarity);
      for (int power = 0; power < kPowers; ++power) {
        total[power] += weight[power];
        squares[power] += weight[power] * weight[power];
        add_scaled(result.expected[power], weight[power], chance_.curve(side(), voter));
      }
      result.log_degree += weight[0] * log_degrees_[voter];
    }
  }
  for (int power = 0; power < kPowers; ++power) {
    result.per_weight[power] = 1 / (total[power] + kLeastWeight);
    result.per_spread[power] = 1 / std::sqrt(squares[power] + kLeastSquares);
    result.log_weight[power] = std::log(total[power] + kLeastWeight);
  }
  result.log_degree *= result.per_weight[0];
  return result;
}

void Votes::list_followers() const {
  const Neighbours& neighbours = *similarity_.neighbours;
  follower_starts_.resize(neighbours.size() + 1);
  for (Index node = 0; node < neighbours.size(); ++node) {
    for (const Neighbour& voter : neighbours[node]) {
      ++follower_starts_[voter.node];
    }
  }
  std::partial_sum(follower_starts_.begin(), follower_starts_.end(), follower_starts_.begin());
  reserve_on_huge_pages(followers_, follower_starts_.back());
  followers_.resize(follower_starts_.back());
  for (Index node = neighbours.size(); node-- > 0;) {
    for (const auto [voter, similarity] : neighbours[node]) {
      followers_[--follower_starts_[voter]] = {node, similarity};
    }
  }
}

void Votes::count(Side anchors, Index anchor, std::span<Weights> tally) const {
  const auto add = [&](Index partner, const Weights& weight) {
    for (int power = 0; power < kPowers; ++power) {
      tally[partner][power] += weight[power];
    }
  };
  if (anchors == side()) {
    for (const auto [voter, similarity] : (*similarity_.neighbours)[anchor]) {
      const Weights weight = weights(similarity);
      for (const Index partner : study_.partners(anchors)[voter]) {
        add(partner, weight);
      }
    }
    return;
  }
  for (const Index voter : study_.partners(anchors)[anchor]) {
    for (std::int64_t i = follower_starts_[voter]; i < follower_starts_[voter + 1]; ++i) {
      add(followers_[i].node, weights(followers_[i].similarity));
    }
  }
}

void Votes::fill(const Batch& batch, Slots slots) const {
  prepare(batch.side());
  const bool own_anchor = batch.side() == side();
  std::vector<Weights> tally(study_.nodes(other(batch.side())).size());
  for (const auto& [anchor, entries] : batch.lines()) {
    for (const Batch::Entry& entry : entries) {
      tally[entry.partner] = {};
    }
    count(batch.side(), anchor, tally);
    const Electorate of_anchor = own_anchor ? electorate(anchor) : Electorate();
    for (const auto [partner, position] : entries) {
      const Electorate& voters = own_anchor ? of_anchor : electorates_[partner];
      const Chance::Place& place = chance_.place(other(side()), own_anchor ? partner : anchor);
      float* channel = slots[position];
      for (int power = 0; power < kPowers; ++power) {
        const float votes = tally[partner][power];
        *channel++ = votes * voters.per_weight[power];
        *channel++ = (votes - place.on(voters.expected[power])) * voters.per_spread[power];
        *channel++ = voters.log_weight[power];
      }
      *channel = voters.log_degree;
    }
  }
}

}  // namespace hgcn::fusion
