#pragma once

#include <vector>

#include "hgcn/data/pair_list.hpp"
#include "hgcn/report/shortlist.hpp"
#include "pipeline/node_lookup.hpp"

namespace hgcn {

/// The rows of a list that name two nodes of the study, in order.
std::vector<Pair> known_pairs(const PairList& list);

/// `Ranker::place` for any number of pairs, a block of query nodes on `side` at a time.
std::vector<RankedPair> place_in_blocks(const Ranker& ranker, Side side,
                                        std::span<const Pair> pairs, const Context& context);

/// `table`, which holds the list's `known_pairs`, with its other rows put back, unscored, and a
/// last column that says what is wrong with them.
Frame with_unknown_rows(const Frame& table, const PairList& list, const NodeLookup& lookup);

}  // namespace hgcn
