#include "ops/dense_kernel.hpp"

#include "ops/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/dense_kernel.cpp"
#include <hwy/foreach_target.h>

#include "ops/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hgcn::HWY_NAMESPACE {
namespace {

// A tile of the result is a strip of 6 rows, which fits the 16 registers of AVX2.
constexpr int kTileRows = 6;
// Terms summed in one pass, so that their rows of `right` stay in the L1 cache. There are fewer if
// `left` is transposed, since its lines must then stay there too.
constexpr std::int64_t kDepth = 256;
constexpr std::int64_t kTransposedDepth = 96;

struct Tile {
  std::int64_t row;
  std::int64_t column;
  std::int64_t first_term;
  std::int64_t last_term;
  // Memory that later tiles will read from `left`. This one requests as much of it as it reads.
  const float* upcoming;
};

// Unlike Max, this lets NaN through.
HWY_INLINE Vector rectified(Vector values) {
  return hn::IfThenZeroElse(hn::Lt(values, hn::Zero(kTag)), values);
}

/// The last strip of a result, where it is no wider than one vector.
struct HalfStrip {
  static HWY_INLINE HalfStrip zeros() { return {hn::Zero(kTag)}; }
  static HWY_INLINE HalfStrip load(const float* row, std::int64_t columns) {
    return {hn::LoadN(kTag, row, columns)};
  }
  HWY_INLINE void store(float* row, std::int64_t columns) const {
    hn::StoreN(low, kTag, row, columns);
  }
  HWY_INLINE void add_scaled(float factor, const HalfStrip& other) {
    low = hn::MulAdd(hn::Set(kTag, factor), other.low, low);
  }

  Vector low;
};

HWY_INLINE HalfStrip rectified(const HalfStrip& row) {
  return {rectified(row.low)};
}

template <bool kWhole>
HWY_INLINE Strip<kWhole> rectified(const Strip<kWhole>& row) {
  return {rectified(row.low), rectified(row.high)};
}

template <class Row>
HWY_INLINE void multiply_tile(const DenseProduct& product, const Tile& tile) {
  const auto [left, right, start, out, width, rectify, one_start_row] = product;
  const std::int64_t columns = width - tile.column;
  const float* before = tile.first_term == 0 ? start : out;
  const float* factors[kTileRows];
  std::int64_t cells[kTileRows];
  Row sums[kTileRows];
  HWY_UNROLL(6)
  for (int i = 0; i < kTileRows; ++i) {
    // Past the end, the last row is worked out again.
    const std::int64_t row = std::min(tile.row + i, left.rows - 1);
    factors[i] = left.at(row, 0);
    cells[i] = (row * width) + tile.column;
    const std::int64_t cell = one_start_row && tile.first_term == 0 ? tile.column : cells[i];
    sums[i] = before == nullptr ? Row::zeros() : Row::load(before + cell, columns);
  }
  const float* upcoming = tile.upcoming;
  for (std::int64_t term = tile.first_term; term < tile.last_term; ++term) {
    const Row values = Row::load(right + (term * width) + tile.column, columns);
    __builtin_prefetch(upcoming += kTileRows);
    HWY_UNROLL(6)
    for (int i = 0; i < kTileRows; ++i) {
      sums[i].add_scaled(factors[i][term * left.column_stride], values);
    }
  }
  HWY_UNROLL(6)
  for (int i = 0; i < kTileRows; ++i) {
    if (rectify && tile.last_term == left.columns) {
      sums[i] = rectified(sums[i]);
    }
    sums[i].store(out + cells[i], columns);
  }
}

void multiply_tiles(const DenseProduct& product) {
  const StridedView& left = product.left;
  const bool transposed = left.column_stride > left.row_stride;
  const std::int64_t depth = transposed ? kTransposedDepth : kDepth;
  for (std::int64_t first = 0; first < left.columns; first += depth) {
    const std::int64_t last = std::min(first + depth, left.columns);
    for_each_strip(product.width, [&](auto whole, std::int64_t column) HWY_ATTR {
      for (std::int64_t row = 0; row < left.rows; row += kTileRows) {
        const float* upcoming =
            transposed ? left.at(0, last) + (row * depth) : left.at(row + (2 * kTileRows), 0);
        const Tile tile = {row, column, first, last, upcoming};
        if (!whole && product.width - column <= kLanes) {
          multiply_tile<HalfStrip>(product, tile);
        } else {
          multiply_tile<Strip<whole>>(product, tile);
        }
      }
    });
  }
}

}  // namespace
}  // namespace hgcn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hgcn {

HWY_EXPORT(multiply_tiles);

void multiply(const DenseProduct& product) {
  HWY_DYNAMIC_DISPATCH(multiply_tiles)(product);
}

}  // namespace hgcn
#endif
