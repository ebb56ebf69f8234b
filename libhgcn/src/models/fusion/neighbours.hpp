#pragma once

#include <functional>
#include <span>
#include <vector>

#include "hgcn/data/adjacency.hpp"

namespace hgcn::fusion {

struct Neighbour {
  Index node = 0;
  float similarity = 0;
};

/// The nodes that most resemble each node of one side, the most similar first.
class Neighbours {
 public:
  Neighbours() = default;
  /// `table` is [nodes, width]; places that are not needed have similarity 0 and come last.
  Neighbours(std::vector<Neighbour> table, int width) : table_(std::move(table)), width_(width) {}

  Index size() const { return static_cast<Index>(table_.size() / width_); }
  int width() const { return width_; }
  const std::vector<Neighbour>& table() const { return table_; }
  std::span<const Neighbour> operator[](Index node) const;

  /// These lists, then those of `more`, which is as wide.
  Neighbours followed_by(const Neighbours& more) const;

 private:
  std::vector<Neighbour> table_;
  int width_ = 1;
};

/// Which neighbours to find: `width` for each node in [begin, end).
struct Search {
  Index begin = 0;
  Index end = 0;
  int width = 1;
  /// Called between blocks of work, to let it be cancelled.
  std::function<void()> poll;
};

/// How many neighbours each node keeps on a side of this size.
int neighbour_count(Index nodes);

/// Writes the similarity of the nodes in [begin, end) to each candidate, row by row, over zeros.
using Compare = std::function<void(Index begin, Index end, std::span<float> similarities)>;

/// For each node, the `candidates` with the largest positive similarity, itself aside. Memory is
/// linear in the nodes.
Neighbours nearest(const Search& search, std::span<const Index> candidates, const Compare& compare);

/// Sparse vectors, one a node, arranged for the dot products of one with many.
class SparseVectors {
 public:
  /// `values` has one number for each entry of `pattern`, which must outlive this object. Only the
  /// `candidates`, a sorted list of its rows, are compared against.
  SparseVectors(const Adjacency& pattern, std::vector<float> values,
                std::span<const Index> candidates);

  /// Adds the dot product of `node` with each candidate.
  void add_products(Index node, std::span<float> products) const;

 private:
  const Adjacency& pattern_;
  std::vector<float> values_;
  /// For each coordinate, the candidates that have it, by their position, with their value.
  std::vector<std::int64_t> starts_;
  std::vector<Neighbour> holders_;
};

/// The nearest `candidates` by the cosine of sparse vectors, given as for `SparseVectors`.
Neighbours nearest_by_cosine(const Search& search, const Adjacency& pattern,
                             std::vector<float> values, std::span<const Index> candidates);

/// 0, 1, ... `count` - 1.
std::vector<Index> first_nodes(Index count);

}  // namespace hgcn::fusion
