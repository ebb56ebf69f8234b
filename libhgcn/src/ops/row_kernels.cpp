#include "ops/row_kernels.hpp"

#include <cmath>

#include "core/memory_hints.hpp"
#include "ops/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/row_kernels.cpp"
#include <hwy/foreach_target.h>

#include "ops/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hgcn::HWY_NAMESPACE {
namespace {

HWY_INLINE float dot(const float* left, const float* right, std::int64_t width) {
  Vector sum = hn::Zero(kTag);
  for_each_strip(width, [&](auto whole, std::int64_t column) HWY_ATTR {
    const auto first = Strip<whole>::load(left + column, width - column);
    const auto second = Strip<whole>::load(right + column, width - column);
    sum = hn::Add(sum, hn::MulAdd(first.low, second.low, hn::Mul(first.high, second.high)));
  });
  return hn::ReduceSum(kTag, sum);
}

// `target = factor x source`, plus what was there if `kAdd`.
template <bool kAdd>
HWY_INLINE void scale(float factor, const float* source, std::int64_t width, float* target) {
  for_each_strip(width, [&](auto whole, std::int64_t column) HWY_ATTR {
    using Row = Strip<whole>;
    Row sum = kAdd ? Row::load(target + column, width - column) : Row::zeros();
    sum.add_scaled(factor, Row::load(source + column, width - column));
    sum.store(target + column, width - column);
  });
}

void dots(const RowPairs& pairs, float* out) {
  const auto [left, right, width, left_rows, right_rows, count] = pairs;
  for (std::int64_t i = 0; i < count; ++i) {
    out[i] = dot(left + (left_rows[i] * width), right + (right_rows[i] * width), width);
  }
}

void dot_gradients(const RowPairs& pairs, const float* gradient, float* to_left, float* to_right) {
  const auto [left, right, width, left_rows, right_rows, count] = pairs;
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t left_start = left_rows[i] * width;
    const std::int64_t right_start = right_rows[i] * width;
    scale<true>(gradient[i], right + right_start, width, to_left + left_start);
    scale<true>(gradient[i], left + left_start, width, to_right + right_start);
  }
}

void products(const RowPairs& pairs, float* out) {
  constexpr std::int64_t kRowsAhead = 6;
  const std::int64_t width = pairs.width;
  for (std::int64_t i = 0; i < pairs.count; ++i) {
    const std::int64_t later = std::min(i + kRowsAhead, pairs.count - 1);
    prefetch_to_read(pairs.left + (pairs.left_rows[later] * width), width);
    prefetch_to_read(pairs.right + (pairs.right_rows[later] * width), width);
    const float* left = pairs.left + (pairs.left_rows[i] * width);
    const float* right = pairs.right + (pairs.right_rows[i] * width);
    for_each_strip(width, [&](auto whole, std::int64_t column) HWY_ATTR {
      using Row = Strip<whole>;
      const Row first = Row::load(left + column, width - column);
      const Row second = Row::load(right + column, width - column);
      Row{hn::Mul(first.low, second.low), hn::Mul(first.high, second.high)}.store(
          out + (i * width) + column, width - column);
    });
  }
}

void silus(float* values, std::int64_t count, float* slopes) {
  // Beyond this, the sigmoid is 0 or 1 to rounding; Exp would overflow or turn subnormal.
  constexpr float kLimit = 40;
  for_each_strip(count, [&](auto whole, std::int64_t at) HWY_ATTR {
    using Row = Strip<whole>;
    const Row given = Row::load(values + at, count - at);
    const Row gate = {sigmoid(given.low, kLimit), sigmoid(given.high, kLimit)};
    const Row result = {hn::Mul(given.low, gate.low), hn::Mul(given.high, gate.high)};
    result.store(values + at, count - at);
    if (slopes != nullptr) {
      // s + y (1 - s), for the sigmoid s and the result y.
      Row{hn::NegMulAdd(result.low, gate.low, hn::Add(gate.low, result.low)),
          hn::NegMulAdd(result.high, gate.high, hn::Add(gate.high, result.high))}
          .store(slopes + at, count - at);
    }
  });
}

HWY_INLINE float inverse_length(float square) {
  return 1 / std::sqrt(std::max(square, kSmallestSquare));
}

void units(const RowsView& matrix, float* out) {
  const auto [values, rows, width] = matrix;
  for (std::int64_t start = 0; start < rows * width; start += width) {
    const float* row = values + start;
    scale<false>(inverse_length(dot(row, row, width)), row, width, out + start);
  }
}

// For y = x / |x|, the gradient g becomes g / |x| - x (x . g) / |x|^3.
void unit_gradients(const RowsView& matrix, const float* gradient, float* out) {
  const auto [values, rows, width] = matrix;
  for (std::int64_t start = 0; start < rows * width; start += width) {
    const float* row = values + start;
    const float square = dot(row, row, width);
    const float factor = inverse_length(square);
    scale<false>(factor, gradient + start, width, out + start);
    if (square >= kSmallestSquare) {
      scale<true>(-factor * dot(row, gradient + start, width) / square, row, width, out + start);
    }
  }
}

}  // namespace
}  // namespace hgcn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hgcn {

HWY_EXPORT(dots);
HWY_EXPORT(dot_gradients);
HWY_EXPORT(products);
HWY_EXPORT(silus);
HWY_EXPORT(units);
HWY_EXPORT(unit_gradients);

void write_pair_dots(const RowPairs& pairs, float* out) {
  HWY_DYNAMIC_DISPATCH(dots)(pairs, out);
}

void add_pair_gradients(const RowPairs& pairs, const float* gradient, float* left, float* right) {
  HWY_DYNAMIC_DISPATCH(dot_gradients)(pairs, gradient, left, right);
}

void write_pair_products(const RowPairs& pairs, float* out) {
  HWY_DYNAMIC_DISPATCH(products)(pairs, out);
}

void apply_silu(float* values, std::int64_t count, float* slopes) {
  HWY_DYNAMIC_DISPATCH(silus)(values, count, slopes);
}

void write_unit_rows(const RowsView& matrix, float* out) {
  HWY_DYNAMIC_DISPATCH(units)(matrix, out);
}

void write_unit_row_gradients(const RowsView& matrix, const float* gradient, float* out) {
  HWY_DYNAMIC_DISPATCH(unit_gradients)(matrix, gradient, out);
}

}  // namespace hgcn
#endif
