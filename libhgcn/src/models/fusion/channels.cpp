#include "models/fusion/channels.hpp"

#include <algorithm>
#include <cmath>

#include <ATen/ops/empty.h>

#include "hgcn/core/parallel.hpp"
#include "hgcn/models/model.hpp"
#include "models/fusion/episodes.hpp"
#include "models/fusion/resemblance.hpp"
#include "models/fusion/site_channels.hpp"
#include "models/fusion/votes.hpp"

namespace hgcn::fusion {
namespace {

constexpr const char* kPlain = "cosine";
constexpr const char* kSurprise = "surprise";

class Popularity : public Source {
 public:
  Popularity(const Study& study, const Chance& chance)
      : chance_(chance),
        rows_(log_degrees(study.partners(Side::Rows))),
        columns_(log_degrees(study.partners(Side::Columns))) {}

  std::vector<std::string> kinds() const override {
    return {Channels::kPopularityChannels, kPopularity};
  }

  void fill(const Batch& batch, Slots slots) const override {
    for (std::int64_t position = 0; const Pair pair : batch.pairs()) {
      const float row = rows_[pair.row];
      const float column = columns_[pair.column];
      const std::array<float, Channels::kPopularityChannels> values = {
          row == 0 ? 1.0F : 0.0F, column == 0 ? 1.0F : 0.0F, row, column,
          std::sqrt(std::max(0.0F, chance_.of(pair)))};
      std::ranges::copy(values, slots[position++]);
    }
  }

 private:
  const Chance& chance_;
  std::vector<float> rows_;
  std::vector<float> columns_;
};

class Traits : public Source {
 public:
  explicit Traits(std::vector<Trait> traits) : traits_(std::move(traits)) {}

  std::vector<std::string> kinds() const override {
    std::vector<std::string> kinds(traits_.size());
    std::ranges::transform(traits_, kinds.begin(),
                           [](const Trait& trait) { return trait.label.kind; });
    return kinds;
  }

  void fill(const Batch& batch, Slots slots) const override {
    for (std::int64_t position = 0; const Pair pair : batch.pairs()) {
      std::ranges::transform(traits_, slots[position++], [&](const Trait& trait) {
        return trait.values[end_of(pair, trait.label.side)];
      });
    }
  }

 private:
  std::vector<Trait> traits_;
};

/// The neighbours of one type, such as genes, that both ends of a pair have.
class SharedNeighbours : public Source {
 public:
  SharedNeighbours(const SideData& side_data, std::string type)
      : side_data_(side_data), type_(std::move(type)) {}

  std::vector<std::string> kinds() const override { return {2, kind_of_neighbours(type_)}; }

  void fill(const Batch& batch, Slots slots) const override {
    const std::string& partner_type = side_data_.nodes(other(batch.side())).type;
    const Adjacency& of_anchor = side_data_.relation(side_data_.nodes(batch.side()).type, type_);
    const Adjacency& of_partner = side_data_.relation(partner_type, type_);
    const Adjacency& holders = side_data_.relation(type_, partner_type);
    std::vector<float> shared(of_partner.rows());
    for (const auto& [anchor, entries] : batch.lines()) {
      for (const Batch::Entry& entry : entries) {
        shared[entry.partner] = 0;
      }
      for (const Index neighbour : of_anchor[anchor]) {
        for (const Index partner : holders[neighbour]) {
          ++shared[partner];
        }
      }
      for (const auto [partner, position] : entries) {
        const float count = shared[partner];
        const float sizes =
            static_cast<float>(of_anchor.degree(anchor)) * of_partner.degree(partner);
        slots[position][0] = count > 0 ? std::log(1 + count) : 0;
        slots[position][1] = count > 0 ? count / std::sqrt(sizes) : 0;
      }
    }
  }

 private:
  const SideData& side_data_;
  std::string type_;
};

/// Whether a node's partners are famous or obscure.
Trait partner_fame(const Study& study, Side side) {
  const std::vector<float> fame = log_degrees(study.partners(other(side)));
  Trait trait{{side, kLinks, "fame"}, std::vector<float>(study.nodes(side).size())};
  for (const Pair link : study.links()) {
    const Index node = end_of(link, side);
    trait.values[node] += fame[end_of(link, other(side))] / study.partners(side).degree(node);
  }
  return trait;
}

/// The log of a node's links that are dated after `cut`.
Trait recent_links(const Study& study, Side side, double cut) {
  Trait trait{{side, kDates, "recent"}, std::vector<float>(study.nodes(side).size())};
  for (std::size_t i = 0; i < study.dates().size(); ++i) {
    trait.values[end_of(study.links()[i], side)] += study.dates()[i] > cut ? 1 : 0;
  }
  std::ranges::transform(trait.values, trait.values.begin(),
                         [](float count) { return std::log1p(count); });
  return trait;
}

std::vector<Trait> all_traits(const Study& study, const SideEvidence& evidence) {
  constexpr std::array kNewestShares = {0.5, 0.2, 0.05};
  std::vector<Trait> traits = evidence.traits;
  const Timeline timeline(study);
  for (const Side side : kSides) {
    if (evidence.plan.links) {
      traits.push_back(partner_fame(study, side));
    }
    if (evidence.plan.dates) {
      for (const double share : kNewestShares) {
        traits.push_back(recent_links(study, side, timeline.cut(share)));
      }
    }
  }
  return traits;
}

std::int64_t distinct_ends(const Study& study, std::span<const Pair> pairs, Side side) {
  std::vector<std::uint8_t> seen(study.nodes(side).size());
  for (const Pair pair : pairs) {
    seen[end_of(pair, side)] = 1;
  }
  return std::ranges::count(seen, 1);
}

}  // namespace

Channels::Channels(Study study, const SideEvidence& evidence,
                   const std::vector<Similarity>& by_links)
    : study_(std::move(study)), chance_(study_) {
  add(std::make_unique<Popularity>(study_, chance_));
  add(std::make_unique<Traits>(all_traits(study_, evidence)));
  for (const auto* similarities : {&by_links, &evidence.similarities}) {
    for (const Similarity& similarity : *similarities) {
      add(std::make_unique<Votes>(study_, chance_, similarity));
    }
  }
  for (const std::string& type : evidence.plan.shared_types) {
    add(std::make_unique<SharedNeighbours>(study_.side_data(), type));
  }
  if (evidence.plan.mirnas) {
    add(make_site_channels(study_, *evidence.plan.mirnas));
  }
}

void Channels::add(std::unique_ptr<Source> source) {
  first_channels_.push_back(count());
  std::ranges::copy(source->kinds(), std::back_inserter(kinds_));
  sources_.push_back(std::move(source));
}

void Channels::prepare(Side anchors) const {
  parallel_for(std::ssize(sources_), [&](std::int64_t i) { sources_[i]->prepare(anchors); });
}

at::Tensor Channels::of(std::span<const Pair> pairs, Side anchors) const {
  const Batch batch(pairs, anchors);
  at::Tensor matrix = at::empty({std::ssize(pairs), count()}, at::kFloat);
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    sources_[i]->fill(batch, {matrix.data_ptr<float>() + first_channels_[i], count()});
  }
  return matrix;
}

void Channels::in_pieces(
    std::span<const Pair> pairs,
    const std::function<void(const at::Tensor&, const at::Tensor&)>& use) const {
  const Side anchors =
      distinct_ends(study_, pairs, Side::Rows) <= distinct_ends(study_, pairs, Side::Columns)
          ? Side::Rows
          : Side::Columns;
  prepare(anchors);
  const std::vector<Index> order = order_by(pairs, anchors);
  parallel_blocks(std::ssize(order), kPiece, [&](std::int64_t begin, std::int64_t end) {
    const auto positions = std::span(order).subspan(begin, end - begin);
    std::vector<Pair> piece(positions.size());
    std::ranges::transform(positions, piece.begin(), [&](Index i) { return pairs[i]; });
    use(to_tensor(positions), of(piece, anchors));
  });
}

std::vector<Label> link_labels(const Plan& plan) {
  if (!plan.links) {
    return {};
  }
  return {{Side::Rows, kLinks, kPlain},
          {Side::Rows, kLinks, kSurprise},
          {Side::Columns, kLinks, kPlain},
          {Side::Columns, kLinks, kSurprise}};
}

std::vector<Similarity> link_similarities(const Study& study, const Plan& plan,
                                          const Context& context) {
  const Chance chance(study);
  std::vector<Similarity> similarities;
  for (const Label& label : link_labels(plan)) {
    const Index nodes = study.nodes(label.side).size();
    const Search search{0, nodes, neighbour_count(nodes), [&] { context.check_cancelled(); }};
    similarities.push_back(
        {label,
         std::make_shared<const Neighbours>(
             label.detail == kPlain ? nearest_by_links(search, study, label.side)
                                    : nearest_by_surprise(search, study, label.side, chance))});
  }
  return similarities;
}

}  // namespace hgcn::fusion
