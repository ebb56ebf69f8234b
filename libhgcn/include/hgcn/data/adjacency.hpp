#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

namespace hgcn {

/// A node's position among the nodes of its type.
using Index = std::int32_t;

/// A link, a candidate pair, or an edge of a network.
struct Pair {
  Index row = 0;
  Index column = 0;

  auto operator<=>(const Pair&) const = default;
};

/// Whether every pair lies inside a matrix of this size.
bool all_within(std::span<const Pair> pairs, Index rows, Index columns);

/// Neighbour lists: the pattern of a sparse matrix in CSR form. Each list is sorted and distinct.
class Adjacency {
 public:
  Adjacency() = default;
  /// `pairs` may be in any order and may repeat. Takes time linear in their number if sorted.
  Adjacency(std::span<const Pair> pairs, Index rows, Index columns);
  /// From lists that are already sorted and distinct, as `offsets()` and `targets()` give them.
  static Adjacency from_lists(std::vector<std::int64_t> offsets, std::vector<Index> targets,
                              Index columns);
  /// Each edge in both directions.
  static Adjacency undirected(std::span<const Pair> edges, Index nodes);

  Index rows() const { return static_cast<Index>(offsets_.size() - 1); }
  Index columns() const { return columns_; }
  std::int64_t entries() const { return offsets_.back(); }
  Index degree(Index row) const { return static_cast<Index>(offsets_[row + 1] - offsets_[row]); }
  std::span<const Index> operator[](Index row) const {
    return std::span(targets_).subspan(offsets_[row], degree(row));
  }
  bool contains(Index row, Index column) const;

  const std::vector<std::int64_t>& offsets() const { return offsets_; }
  const std::vector<Index>& targets() const { return targets_; }
  /// Every entry, sorted.
  std::vector<Pair> pairs() const;
  Adjacency transposed() const;
  /// Whether it equals its transpose, also in `weights`, the bytes of one number an entry.
  bool is_symmetric(std::span<const std::byte> weights = {}) const;

 private:
  void sort_lists();

  Index columns_ = 0;
  std::vector<std::int64_t> offsets_ = {0};
  std::vector<Index> targets_;
};

}  // namespace hgcn
