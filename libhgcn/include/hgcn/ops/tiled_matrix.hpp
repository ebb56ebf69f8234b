#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "hgcn/data/adjacency.hpp"

namespace hgcn {

/// A float32 sparse matrix laid out for the CPU's product; `SparseMatrix` is its public face.
///
/// A product's time goes into fetching rows of the dense factor. So the columns are cut into panels
/// whose dense rows fit in the L2 cache, and the rows into bands that threads share out. Within a
/// tile, rows of about equal length are summed four at a time, which keeps branches predictable.
class TiledMatrix {
 public:
  static constexpr int kGroupRows = 4;

  struct Entry {
    Index column = 0;
    float value = 0;
  };

  /// Parts of four rows, padded with zeros to one `length`. A row may be in several groups.
  struct Group {
    std::array<Index, kGroupRows> rows;
    std::uint16_t length;
    /// Bit i is set if an earlier group began `rows[i]`, so that the result has something to add
    /// to.
    std::uint16_t continued;
  };

  /// Each group's entries lie together, its rows taking turns.
  struct Tile {
    std::vector<Group> groups;
    std::vector<Entry> entries;
  };

  TiledMatrix() = default;
  /// One value for each entry of `pattern`.
  TiledMatrix(const Adjacency& pattern, std::span<const float> values);

  /// `out = this x dense`, both row-major and `width` wide. Each row is summed in one fixed order,
  /// whatever the thread count.
  void multiply(const float* dense, std::int64_t width, float* out) const;

 private:
  std::int64_t panels_ = 1;
  /// Those of each band.
  std::vector<std::vector<Index>> empty_rows_;
  /// Bands x panels.
  std::vector<Tile> tiles_;
};

}  // namespace hgcn
