#pragma once

#include <vector>

#include "hgcn/core/random.hpp"
#include "hgcn/eval/splits.hpp"

// Test negatives are drawn from the whole study, so they are never links, held out or not.
namespace hgcn {

/// The pairs that a fold ranks: each of `nodes` with every node of the other side.
struct RankedPairs {
  Side side = Side::Rows;
  /// Sorted.
  std::vector<Index> nodes;
};

/// Every node on `query_side`, unless the fold holds out whole nodes.
RankedPairs ranked_pairs(const Study& study, const Fold& fold, Side query_side);

std::int64_t count_unknown(const Study& study, const RankedPairs& ranked);

/// `count` distinct unknown pairs, or all if there are fewer.
std::vector<Pair> draw_uniform(const Study& study, const RankedPairs& ranked, std::int64_t count,
                               Random random);

/// Unknown pairs whose ends are each drawn in proportion to their links; a pair may come twice.
/// There are fewer than `count` only if nearly all such pairs are links.
std::vector<Pair> draw_degree_matched(const Study& study, const RankedPairs& ranked,
                                      std::int64_t count, Random random);

}  // namespace hgcn
