#pragma once

#include <span>
#include <vector>

#include "hgcn/core/context.hpp"
#include "hgcn/core/random.hpp"
#include "hgcn/data/adjacency.hpp"

namespace hgcn {

/// The second-order random walks of node2vec (Grover and Leskovec 2016, section 3.2.2). Having come
/// from t, a walk weighs a step back to t by 1/p, a step to a neighbour of t by 1, and any other by
/// 1/q. Steps are drawn by rejection, so memory is linear in the edges.
class Walker {
 public:
  /// `graph` must outlive the walker. Throws `InputError` unless it is symmetric.
  Walker(const Adjacency& graph, double p, double q);

  /// One walk of `length` nodes from each start, end to end. Each start must have a neighbour. A
  /// walk depends only on `random` and its own start.
  std::vector<Index> walks(std::span<const Index> starts, int length, const Random& random,
                           const Context& context = {}) const;

 private:
  bool adjacent(Index first, Index second) const;
  Index any_neighbour(Index node, Random& random) const;
  Index step(Index previous, Index current, Random& random) const;
  Index step_by_counting(Index previous, Index current, Random& random) const;

  const Adjacency& graph_;
  double back_;
  double outward_;
  /// A Bloom filter of the edges, which answers most of `adjacent` with one look-up. It is empty
  /// if p = q = 1, when no step needs to know.
  std::vector<bool> edge_filter_;
};

}  // namespace hgcn
