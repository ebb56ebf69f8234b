#pragma once

#include <array>
#include <span>
#include <string>
#include <utility>

#include "hgcn/data/identifiers.hpp"
#include "hgcn/data/study.hpp"

namespace hgcn {

/// Finds the nodes that a user names without saying their type. The study must outlive it.
class NodeLookup {
 public:
  explicit NodeLookup(const Study& study);

  const NodeIndex& index(Side side) const { return indices_[static_cast<int>(side)]; }

  /// The side that these names are meant for, even if some are misspelt. Throws `InputError` if
  /// they fit both sides, or each a different one.
  Side side_of(std::span<const std::string> names) const;
  /// The pair of two nodes in either order, and the side of the first. Throws `InputError`.
  std::pair<Pair, Side> pair(const std::string& first, const std::string& second) const;

 private:
  Side closest_side(const std::string& name) const;

  std::array<NodeIndex, 2> indices_;
};

}  // namespace hgcn
