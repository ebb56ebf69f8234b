#include "ops/sparse_kernel.hpp"

#include "core/memory_hints.hpp"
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
constexpr int kEntriesAhead = 128;
constexpr std::size_t kGroupsAhead = 3;
constexpr float kZeros[2 * kLanes] = {};

template <class Row>
HWY_INLINE void add_strip(const TiledMatrix::Tile& tile, const float* dense, std::int64_t width,
                          std::int64_t columns, float* out) {
  const TiledMatrix::Entry* entry = tile.entries.data();
  const std::span groups = tile.groups;
  for (std::size_t number = 0; number < groups.size(); ++number) {
    for (const Index row : groups[std::min(number + kGroupsAhead, groups.size() - 1)].rows) {
      prefetch_to_write(out + (row * width), Row::kColumns);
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
      // Selecting the address, unlike a branch, cannot be mispredicted.
      const float* sources[] = {kZeros, target};
      sums[i].add_scaled(1, Row::load(sources[(groups[number].continued >> i) & 1], columns));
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

template <class Item>
void prefetch_start(const std::vector<Item>& items) {
  constexpr std::size_t kFloats = 128;
  prefetch_to_read(reinterpret_cast<const float*>(items.data()), items.empty() ? 0 : kFloats);
}

void multiply_tile(const TiledMatrix::Tile& tile, const TiledMatrix::Tile& next, const float* dense,
                   std::int64_t width, float* out) {
  prefetch_start(next.groups);
  prefetch_start(next.entries);
  HWY_DYNAMIC_DISPATCH(add_strips)(tile, dense, width, out);
}

}  // namespace hgcn
#endif
