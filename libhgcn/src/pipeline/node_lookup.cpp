#include "pipeline/node_lookup.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/cells.hpp"

namespace hgcn {

NodeLookup::NodeLookup(const Study& study)
    : indices_{NodeIndex(study.nodes(Side::Rows)), NodeIndex(study.nodes(Side::Columns))} {}

Side NodeLookup::side_of(std::span<const std::string> names) const {
  const auto only_in = [&](Side side) {
    return std::ranges::find_if(names, [&](const std::string& name) {
      return index(side).find(name) && !index(other(side)).find(name);
    });
  };
  const auto row = only_in(Side::Rows);
  const auto column = only_in(Side::Columns);
  const std::string& row_type = index(Side::Rows).nodes().type;
  const std::string& column_type = index(Side::Columns).nodes().type;
  if (row != names.end() && column != names.end()) {
    throw InputError(fmt::format("'{}' is a {} and '{}' a {}; ask for one type at a time",
                                 printable(*row), row_type, printable(*column), column_type));
  }
  if (row != names.end() || column != names.end()) {
    return row != names.end() ? Side::Rows : Side::Columns;
  }
  if (index(Side::Rows).find(names.front())) {
    throw InputError(fmt::format("'{0}' is both a {1} and a {2}; add --type {1} or --type {2}",
                                 printable(names.front()), row_type, column_type));
  }
  return closest_side(names.front());
}

std::pair<Pair, Side> NodeLookup::pair(const std::string& first, const std::string& second) const {
  const auto found = [&](Side side) {
    return static_cast<int>(index(side).find(first).has_value()) +
           static_cast<int>(index(other(side)).find(second).has_value());
  };
  if (found(Side::Rows) == 1 && found(Side::Columns) == 1) {
    for (const Side side : kSides) {
      if (index(side).find(first) && index(side).find(second)) {
        throw InputError(fmt::format("'{}' and '{}' are both {} nodes; one must be a {}",
                                     printable(first), printable(second), index(side).nodes().type,
                                     index(other(side)).nodes().type));
      }
    }
  }
  Side side = found(Side::Rows) >= found(Side::Columns) ? Side::Rows : Side::Columns;
  side = found(side) == 0 ? closest_side(first) : side;
  const Index node = index(side).require(first);
  return {pair_of(side, node, index(other(side)).require(second)), side};
}

/// The side with most names that contain this one's first word, or else with the nearest spelling.
Side NodeLookup::closest_side(const std::string& name) const {
  std::array<std::vector<std::string>, 2> spellings;
  std::array<std::ptrdiff_t, 2> containing{};
  std::vector<std::string> closest;
  const std::string key(split(identifier_key(name), ' ').front());
  for (std::size_t side = 0; side < indices_.size(); ++side) {
    const Nodes& nodes = indices_[side].nodes();
    spellings[side] = nodes.ids;
    spellings[side].insert(spellings[side].end(), nodes.names.begin(), nodes.names.end());
    containing[side] = std::ranges::count_if(spellings[side], [&](const std::string& spelling) {
      return lower_case(spelling).find(key) != std::string::npos;
    });
    closest.push_back(nearest(name, spellings[side], 1).front());
  }
  if (containing[0] != containing[1]) {
    return containing[0] > containing[1] ? Side::Rows : Side::Columns;
  }
  return nearest(name, closest, 1).front() == closest.front() ? Side::Rows : Side::Columns;
}

}  // namespace hgcn
