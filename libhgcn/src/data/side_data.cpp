#include "hgcn/data/side_data.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"

namespace hgcn {
namespace {

void check_sizes(const Nodes& nodes) {
  const auto check = [&](const char* what, std::size_t size) {
    if (size != 0 && size != nodes.ids.size()) {
      throw InputError(
          fmt::format("expected {} for {} {} nodes, got {}", what, nodes.size(), nodes.type, size));
    }
  };
  check("names", nodes.names.size());
  check("sequences", nodes.sequences.size());
  check("ontology terms", nodes.ontology.size());
  check("groups", nodes.groups.size());
  const Features& features = nodes.features;
  if (features.width < 0 ||
      (!features.names.empty() && std::ssize(features.names) != features.width) ||
      features.values.size() != nodes.ids.size() * features.width ||
      features.present.size() != (features.width > 0 ? nodes.ids.size() : 0) ||
      !std::ranges::all_of(features.values, [](float value) { return std::isfinite(value); })) {
    throw InputError(fmt::format("expected {} x {} finite features for {}", nodes.size(),
                                 features.width, nodes.type));
  }
}

[[noreturn]] void fail_type(const std::string& type, std::span<const Nodes> choices) {
  std::vector<std::string> names;
  for (const Nodes& nodes : choices) {
    names.push_back(nodes.type);
  }
  throw InputError(fmt::format("unknown node type '{}'; {}", type, suggest(type, names)));
}

}  // namespace

SideData::SideData(std::vector<Nodes> types, std::vector<Network> networks)
    : types_(std::move(types)), networks_(std::move(networks)) {
  if (types_.size() < 2 || types_[0].type == types_[1].type) {
    throw InputError("links must join nodes of two different types");
  }
  std::ranges::for_each(types_, check_sizes);
  for (const Network& network : networks_) {
    if (std::minmax(network.row_type, network.column_type) ==
        std::minmax(types_[0].type, types_[1].type)) {
      throw InputError(
          fmt::format("a network between {} and {} would show test links to the models; add its "
                      "pairs to the links instead",
                      network.row_type, network.column_type));
    }
    const Index rows = nodes(network.row_type).size();
    const Index columns = nodes(network.column_type).size();
    if (!all_within(network.edges, rows, columns)) {
      throw InputError(fmt::format("an edge between {} and {} lies outside {} x {} nodes",
                                   network.row_type, network.column_type, rows, columns));
    }
  }
}

const Nodes& SideData::nodes(const std::string& type) const {
  const auto found = std::ranges::find(types_, type, &Nodes::type);
  if (found == types_.end()) {
    fail_type(type, types_);
  }
  return *found;
}

Side SideData::side_of(const std::string& type) const {
  for (const Side side : kSides) {
    if (lower_case(nodes(side).type) == lower_case(type)) {
      return side;
    }
  }
  fail_type(type, std::span(types_).first(2));
}

bool SideData::joins(const std::string& first, const std::string& second) const {
  return std::ranges::any_of(networks_, [&](const Network& network) {
    return !network.edges.empty() &&
           std::minmax(network.row_type, network.column_type) == std::minmax(first, second);
  });
}

const Adjacency& SideData::relation(const std::string& from, const std::string& to) const {
  return memo_.get(fmt::format("relation\n{}\n{}", from, to), [&] {
    std::vector<Pair> joined;
    std::span<const Pair> edges;
    for (const Network& network : networks_) {
      const bool forward = network.row_type == from && network.column_type == to;
      if (forward && edges.empty()) {
        edges = network.edges;  // The usual case, and that of the largest networks, needs no copy.
      } else if (forward || (network.row_type == to && network.column_type == from)) {
        if (joined.empty()) {
          joined.assign(edges.begin(), edges.end());
        }
        for (const Pair edge : network.edges) {
          joined.push_back(forward ? edge : Pair{edge.column, edge.row});
        }
        edges = joined;
      }
    }
    return from == to ? Adjacency::undirected(edges, nodes(from).size())
                      : Adjacency(edges, nodes(from).size(), nodes(to).size());
  });
}

}  // namespace hgcn
