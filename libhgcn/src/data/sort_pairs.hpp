#pragma once

#include <vector>

#include "hgcn/data/adjacency.hpp"

namespace hgcn {

/// Sorts the pairs of a `rows` x `columns` matrix in linear time.
void sort_pairs(std::vector<Pair>& pairs, Index rows, Index columns);

}  // namespace hgcn
