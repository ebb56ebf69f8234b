#pragma once

#include "hgcn/models/model.hpp"

namespace hgcn {

/// Draws unknown pairs uniformly, with replacement, and on the fit's device. It leaves out nodes
/// without a link: nothing is known of them, so none of their pairs may be taught as false.
class UniformNegatives {
 public:
  UniformNegatives(const Study& study, Random random, at::Device device);

  /// How many pairs there are to draw from.
  std::int64_t available() const { return available_; }
  /// `count` pairs, or none if there are none to draw from. Their order is not random.
  PairIndex draw(std::int64_t count);
  /// What `draw` takes its numbers from, on devices other than the CPU.
  const at::Generator& generator() const { return generator_; }

 private:
  PairIndex draw_on_cpu(std::int64_t count);

  /// The nodes that have links; cells number the pairs of these, row by row.
  PairIndex warm_;
  /// For each link in turn, how many unknown cells come before it.
  at::Tensor unknown_before_;
  /// On the CPU, where the search of `unknown_before_` starts, for each stretch of ranks.
  std::vector<std::int64_t> guide_;
  int guide_shift_ = 0;
  std::int64_t available_ = 0;
  Random random_;
  at::Generator generator_;
};

/// The two readings of HGCNMDA's rule for negatives, on edge vectors `z_row - z_column`.
enum class FarthestRule {
  /// The longest edge vectors, as in the authors' code.
  Length,
  /// Those farthest from the links' mean edge vector, as in equations 13 and 14.
  FromMean,
};

/// Finds the unknown pairs that embeddings put farthest apart. It works in blocks of rows, on the
/// embeddings' device.
class FarthestNegatives {
 public:
  /// Searches `rows` x `columns` (sorted node lists), less the pairs in `excluded`.
  FarthestNegatives(std::span<const Index> rows, std::span<const Index> columns,
                    const Adjacency& excluded, at::Device device);

  /// The `count` farthest pairs, or all if there are fewer. `links` gives the mean edge vector.
  PairIndex find(const Embeddings& embeddings, const PairIndex& links, FarthestRule rule,
                 std::int64_t count) const;

 private:
  PairIndex nodes_;
  std::int64_t block_rows_ = 1;
  /// For each block, the excluded cells, numbered from the block's start.
  std::vector<at::Tensor> excluded_;
  std::int64_t available_ = 0;
};

/// The nodes on `side` that have a link, in order.
std::vector<Index> warm_nodes(const Study& study, Side side);

}  // namespace hgcn
