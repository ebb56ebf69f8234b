#include "ops/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hgcn::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;

void sparse_rows(const CsrView& matrix, const float* dense, std::int64_t width, std::int64_t begin,
                 std::int64_t end, float* out) {
  const Floats d;
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(d));
  for (std::int64_t row = begin; row < end; ++row) {
    const std::int32_t first = matrix.offsets[row];
    const std::int32_t last = matrix.offsets[row + 1];
    std::int64_t at = 0;
    for (; at + (2 * lanes) <= width; at += 2 * lanes) {
      auto low = hn::Zero(d);
      auto high = hn::Zero(d);
      for (std::int32_t entry = first; entry < last; ++entry) {
        const float* source = dense + (matrix.columns[entry] * width) + at;
        const auto value = hn::Set(d, matrix.values[entry]);
        low = hn::MulAdd(value, hn::LoadU(d, source), low);
        high = hn::MulAdd(value, hn::LoadU(d, source + lanes), high);
      }
      hn::StoreU(low, d, out + (row * width) + at);
      hn::StoreU(high, d, out + (row * width) + at + lanes);
    }
    for (; at < width; at += lanes) {
      auto sum = hn::Zero(d);
      for (std::int32_t entry = first; entry < last; ++entry) {
        const float* source = dense + (matrix.columns[entry] * width) + at;
        sum = hn::MulAdd(hn::Set(d, matrix.values[entry]), hn::LoadN(d, source, width - at), sum);
      }
      hn::StoreN(sum, d, out + (row * width) + at, width - at);
    }
  }
}

void pair_dots(const RowPairs& pairs, float* out) {
  const Floats d;
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(d));
  for (std::int64_t i = 0; i < pairs.count; ++i) {
    const float* left = pairs.left + (pairs.left_rows[i] * pairs.width);
    const float* right = pairs.right + (pairs.right_rows[i] * pairs.width);
    auto sum = hn::Zero(d);
    for (std::int64_t at = 0; at < pairs.width; at += lanes) {
      sum = hn::MulAdd(hn::LoadN(d, left + at, pairs.width - at),
                       hn::LoadN(d, right + at, pairs.width - at), sum);
    }
    out[i] = hn::ReduceSum(d, sum);
  }
}

HWY_INLINE void add_scaled(float factor, const float* source, std::int64_t width, float* target) {
  const Floats d;
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(d));
  for (std::int64_t at = 0; at < width; at += lanes) {
    const auto sum = hn::MulAdd(hn::Set(d, factor), hn::LoadN(d, source + at, width - at),
                                hn::LoadN(d, target + at, width - at));
    hn::StoreN(sum, d, target + at, width - at);
  }
}

void add_pair_gradients(const RowPairs& pairs, const float* gradient, float* left, float* right) {
  for (std::int64_t i = 0; i < pairs.count; ++i) {
    const std::int64_t left_start = pairs.left_rows[i] * pairs.width;
    const std::int64_t right_start = pairs.right_rows[i] * pairs.width;
    add_scaled(gradient[i], pairs.right + right_start, pairs.width, left + left_start);
    add_scaled(gradient[i], pairs.left + left_start, pairs.width, right + right_start);
  }
}

}  // namespace hgcn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hgcn::kernels {

HWY_EXPORT(sparse_rows);
HWY_EXPORT(pair_dots);
HWY_EXPORT(add_pair_gradients);

void sparse_rows(const CsrView& matrix, const float* dense, std::int64_t width, std::int64_t begin,
                 std::int64_t end, float* out) {
  HWY_DYNAMIC_DISPATCH(sparse_rows)(matrix, dense, width, begin, end, out);
}

void pair_dots(const RowPairs& pairs, float* out) {
  HWY_DYNAMIC_DISPATCH(pair_dots)(pairs, out);
}

void add_pair_gradients(const RowPairs& pairs, const float* gradient, float* left, float* right) {
  HWY_DYNAMIC_DISPATCH(add_pair_gradients)(pairs, gradient, left, right);
}

}  // namespace hgcn::kernels
#endif
