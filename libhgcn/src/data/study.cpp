#include "hgcn/data/study.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "hgcn/core/error.hpp"

namespace hgcn {
namespace {

constexpr double kNoDate = std::numeric_limits<double>::quiet_NaN();

std::size_t position(const std::vector<Pair>& sorted, Pair pair) {
  return std::ranges::lower_bound(sorted, pair) - sorted.begin();
}

/// Side data of a kind that the study lacks is ignored: no model has learned from it.
void append(Nodes& nodes, const NewNode& node) {
  const auto extend = [](auto& list, const auto& item) {
    if (!list.empty()) {
      list.push_back(item);
    }
  };
  nodes.ids.push_back(node.id);
  extend(nodes.names, std::string());
  extend(nodes.sequences, node.sequences);
  extend(nodes.ontology, node.ontology);
  extend(nodes.groups, node.groups);
  if (Features& features = nodes.features; features.width > 0) {
    if (!node.features.empty() && std::ssize(node.features) != features.width) {
      throw InputError(fmt::format("expected a profile of {} numbers, got {}", features.width,
                                   node.features.size()));
    }
    features.values.insert(features.values.end(), node.features.begin(), node.features.end());
    features.values.resize(nodes.ids.size() * features.width);
    features.present.push_back(node.features.empty() ? 0 : 1);
  }
}

}  // namespace

Study::Study(std::shared_ptr<const SideData> side_data, std::span<const Pair> links,
             std::span<const double> dates)
    : side_data_(std::move(side_data)) {
  if (!all_within(links, rows(), columns())) {
    throw InputError(fmt::format("a link lies outside {} x {} nodes", rows(), columns()));
  }
  if (!dates.empty() && dates.size() != links.size()) {
    throw InputError(fmt::format("expected {} dates, got {}", links.size(), dates.size()));
  }
  Links kept{.by_row = Adjacency(links, rows(), columns())};
  kept.by_column = kept.by_row.transposed();
  kept.pairs = kept.by_row.pairs();
  kept.dates.resize(dates.empty() ? 0 : kept.pairs.size(), kNoDate);
  for (std::size_t i = 0; i < dates.size(); ++i) {
    const bool in_place = i < kept.pairs.size() && kept.pairs[i] == links[i];
    double& date = kept.dates[in_place ? i : position(kept.pairs, links[i])];
    date = std::fmin(date, dates[i]);
  }
  links_ = std::make_shared<const Links>(std::move(kept));
}

Study Study::with_links(std::span<const Pair> links) const {
  std::vector<double> kept_dates;
  if (!dates().empty()) {
    for (const Pair link : links) {
      const std::size_t place = position(links_->pairs, link);
      const bool known = place < dates().size() && links_->pairs[place] == link;
      kept_dates.push_back(known ? dates()[place] : kNoDate);
    }
  }
  return {side_data_, links, kept_dates};
}

Study Study::without_links(std::span<const Pair> hidden) const {
  std::vector<Pair> sorted(hidden.begin(), hidden.end());
  std::ranges::sort(sorted);
  std::vector<Pair> kept;
  std::ranges::set_difference(links(), sorted, std::back_inserter(kept));
  return with_links(kept);
}

Study Study::with_node(Side side, const NewNode& node) const {
  const Index added = nodes(side).size();
  std::vector<Nodes> types = side_data_->types();
  append(types[side == Side::Rows ? 0 : 1], node);
  std::vector<Network> networks = side_data_->networks();
  for (const auto& [type, neighbours] : node.neighbours) {
    Network network{.row_type = type, .column_type = nodes(side).type};
    for (const Index neighbour : neighbours) {
      network.edges.push_back({neighbour, added});
    }
    std::ranges::sort(network.edges);
    network.edges.erase(std::ranges::unique(network.edges).begin(), network.edges.end());
    networks.push_back(std::move(network));
  }
  return {std::make_shared<const SideData>(std::move(types), std::move(networks)), links(),
          dates()};
}

}  // namespace hgcn
