#include "models/fusion/track_record.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <ATen/ops/empty.h>

#include "hgcn/core/error.hpp"
#include "hgcn/models/negatives.hpp"
#include "models/fusion/episodes.hpp"

namespace hgcn::fusion {
namespace {

std::string state_key(Side side) {
  return Label{side, "record", "shortlists"}.key();
}

/// Even steps through the nodes in order of degree, so that a few cover hubs and leaves alike.
std::vector<Index> spread_by_degree(std::vector<Index> nodes, const Adjacency& partners,
                                    std::size_t most) {
  if (nodes.size() <= most) {
    return nodes;
  }
  std::ranges::stable_sort(nodes, {}, [&](Index node) { return partners.degree(node); });
  std::vector<Index> kept(most);
  for (std::size_t i = 0; i < most; ++i) {
    kept[i] = nodes[(2 * i + 1) * nodes.size() / (2 * most)];
  }
  return kept;
}

}  // namespace

TrackRecord::TrackRecord(const Study& study, const SideEvidence& evidence,
                         const HeadOptions& options, const FitContext& context) {
  constexpr int kLinkParts = 5;
  constexpr int kNodeParts = 8;
  const Random& random = context.random;
  if (study.links().size() < kLinkParts) {
    return;
  }
  const std::array episodes = {
      evidence.plan.dates ? hide_newest(study, 1.0 / kLinkParts)
                          : hide_links(study, kLinkParts, 1, random.split("links")).front(),
      hide_nodes(study, Side::Rows, kNodeParts, 1, random.split("rows")).front(),
      hide_nodes(study, Side::Columns, kNodeParts, 1, random.split("columns")).front()};
  Study inner = study;
  for (const Episode& episode : episodes) {
    inner = inner.without_links(episode.hidden);
  }
  if (inner.links().empty()) {
    return;
  }
  HeadOptions single = options;
  single.members = 1;
  const Ranker ranker(inner, evidence, single, context);
  for (const Episode& episode : episodes) {
    const Study visible = study.without_links(episode.hidden);
    const Channels channels(visible, evidence,
                            link_similarities(visible, evidence.plan, context.run));
    for (const Side side : kSides) {
      if (!episode.new_side || episode.new_side == side) {
        record(ranker, channels, study, side,
               episode.new_side ? episode.nodes : warm_nodes(visible, side), context);
      }
    }
  }
}

void TrackRecord::record(const Ranker& ranker, const Channels& channels, const Study& study,
                         Side side, std::vector<Index> queries, const FitContext& context) {
  constexpr std::size_t kMostPairs = 1 << 23;
  constexpr std::size_t kMostQueries = 1000;
  constexpr std::size_t kFewestQueries = 50;
  const Adjacency& known = channels.study().partners(side);
  const std::vector<Index> partners = first_nodes(study.nodes(other(side)).size());
  const std::size_t most = std::clamp(kMostPairs / partners.size(), kFewestQueries, kMostQueries);
  for (const Index node : spread_by_degree(std::move(queries), known, most)) {
    context.run.check_cancelled();
    const std::span query(&node, 1);
    const std::vector<float> scores =
        to_floats(side == Side::Rows ? ranker.score(channels, query, partners)
                                     : ranker.score(channels, partners, query));
    std::vector<Index> ranked;
    std::ranges::set_difference(partners, known[node], std::back_inserter(ranked));
    Shortlist& shortlist = shortlists_[side].emplace_back(Shortlist{
        .known_links = known.degree(node), .length = std::min<int>(kLength, ranked.size())});
    std::ranges::partial_sort(ranked, ranked.begin() + shortlist.length, std::greater(),
                              [&](Index partner) { return scores[partner]; });
    for (int rank = 0; rank < shortlist.length; ++rank) {
      shortlist.hits[rank] = study.linked(pair_of(side, node, ranked[rank])) ? 1 : 0;
    }
  }
}

TrackRecord::TrackRecord(const State& state) {
  for (const Side side : kSides) {
    const at::Tensor table =
        expect(state, state_key(side), {-1, kFields}, at::kInt).cpu().contiguous();
    if (table.lt(0).any().item<bool>() || table.slice(1, 1).gt(kLength).any().item<bool>()) {
      throw InputError("damaged: the record of held-out links is out of range");
    }
    const auto* first = static_cast<const Shortlist*>(table.const_data_ptr());
    shortlists_[side].assign(first, first + table.size(0));
  }
}

void TrackRecord::save(State& state) const {
  for (const Side side : kSides) {
    const at::Tensor table = at::empty({std::ssize(shortlists_[side]), kFields}, at::kInt);
    std::ranges::copy(shortlists_[side], static_cast<Shortlist*>(table.data_ptr()));
    state[state_key(side)] = table;
  }
}

std::optional<Precision> TrackRecord::precision_at(Side side, int known_links, int k) const {
  constexpr std::size_t kFewestNodes = 10;
  const double close_enough = std::log(1.5);
  const auto distance = [&](const Shortlist& shortlist) {
    return std::abs(std::log((shortlist.known_links + 1.0) / (known_links + 1.0)));
  };
  std::vector<Shortlist> peers = shortlists_[side];
  std::erase_if(peers, [&](const Shortlist& shortlist) {
    return shortlist.length == 0 || (shortlist.known_links == 0) != (known_links == 0);
  });
  if (peers.empty() || k < 1) {
    return std::nullopt;
  }
  std::ranges::sort(peers, {}, distance);
  const double limit =
      std::max(close_enough, distance(peers[std::min(kFewestNodes, peers.size()) - 1]));
  std::erase_if(peers, [&](const Shortlist& shortlist) { return distance(shortlist) > limit; });

  const auto [fewest, most] = std::ranges::minmax(peers, {}, &Shortlist::known_links);
  Precision result{.k = std::min(k, kLength),
                   .nodes = static_cast<int>(peers.size()),
                   .min_links = fewest.known_links,
                   .max_links = most.known_links};
  double listed = 0;
  for (const Shortlist& shortlist : peers) {
    result.precision += std::reduce(shortlist.hits.begin(), shortlist.hits.begin() + result.k);
    listed += std::min(result.k, shortlist.length);
  }
  result.precision /= listed;
  return result;
}

}  // namespace hgcn::fusion
