#include "ops/sparse_kernel.hpp"

#include "ops/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/sparse_kernel.cpp"
#include <hwy/foreach_target.h>

#include "ops/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hgcn::HWY_NAMESPACE {
namespace {

constexpr int kRows = TiledMatrix::kGroupRows;
// How far ahead the entries and the rows of the result are requested from memory.
constexpr int kEntriesAhead = 256;
constexpr std::size_t kGroupsAhead = 2;

template <class Row>
HWY_INLINE void add_strip(const TiledMatrix::Tile& tile, const float* dense, std::int64_t width,
                          std::int64_t columns, float* out) {
  const TiledMatrix::Entry* entry = tile.entries.data();
  const std::span groups = tile.groups;
  for (std::size_t number = 0; number < groups.size(); ++number) {
    for (const Index row : groups[std::min(number + kGroupsAhead, groups.size() - 1)].rows) {
      __builtin_prefetch(out + (row * width));
      __builtin_prefetch(out + (row * width) + kLanes);
    }
    Row sums[kRows];
    for (Row& sum : sums) {
      sum = Row::zeros();
    }
    for (int left = groups[number].length; left > 0; --left) {
      __builtin_prefetch(entry + kEntriesAhead);
      HWY_UNROLL(4)
      for (Row& sum : sums) {
        sum.add_scaled(entry->value, Row::load(dense + (entry->column * width), columns));
        ++entry;
      }
    }
    HWY_UNROLL(4)
    for (int i = 0; i < kRows; ++i) {
      float* target = out + (groups[number].rows[i] * width);
      sums[i].add_scaled(1, Row::load(target, columns));
      sums[i].store(target, columns);
    }
  }
}

void add_strips(const TiledMatrix::Tile& tile, const float* dense, std::int64_t width, float* out) {
  for_each_strip(width, [&](auto whole, std::int64_t column) HWY_ATTR {
    add_strip<Strip<whole>>(tile, dense + column, width, width - column, out + column);
  });
}

}  // namespace
}  // namespace hgcn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hgcn {

HWY_EXPORT(add_strips);

void add_tile_product(const TiledMatrix::Tile& tile, const float* dense, std::int64_t width,
                      float* out) {
  HWY_DYNAMIC_DISPATCH(add_strips)(tile, dense, width, out);
}

}  // namespace hgcn
#endif
