#pragma once

#include <span>
#include <vector>

#include "hgcn/core/random.hpp"
#include "hgcn/data/adjacency.hpp"

namespace hgcn {

/// Draws positions in proportion to their weights, in constant time (Walker's alias method).
class AliasTable {
 public:
  /// No weight may be negative, and their sum must be positive.
  explicit AliasTable(std::span<const double> weights);

  Index draw(Random& random) const {
    const auto position = static_cast<Index>(random.below(std::ssize(cells_)));
    const Cell& cell = cells_[position];
    return random.uniform() < cell.keep ? position : cell.other;
  }

 private:
  struct Cell {
    float keep = 1;
    Index other = 0;
  };

  std::vector<Cell> cells_;
};

}  // namespace hgcn
