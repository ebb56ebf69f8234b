// What the kernels share. Highway compiles it once for each target, hence the unusual guard.
#if defined(HGCN_OPS_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HGCN_OPS_SIMD_INL
#undef HGCN_OPS_SIMD_INL
#else
#define HGCN_OPS_SIMD_INL
#endif

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hgcn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<float>;
using Vector = hn::Vec<Tag>;
constexpr Tag kTag;
constexpr int kLanes = hn::MaxLanes(kTag);

/// `1 / (1 + e^-x)`, taken to be flat beyond `limit` on either side.
HWY_INLINE Vector sigmoid(Vector values, float limit) {
  const Vector one = hn::Set(kTag, 1);
  const Vector logit = hn::Clamp(values, hn::Set(kTag, -limit), hn::Set(kTag, limit));
  return hn::Div(one, hn::Add(one, hn::Exp(kTag, hn::Neg(logit))));
}

/// Two vectors' worth of a row. Unless `kWhole`, the row ends after `columns` floats, and masks
/// keep loads and stores inside it.
template <bool kWhole>
struct Strip {
  static constexpr int kColumns = 2 * kLanes;

  static HWY_INLINE Strip zeros() { return {hn::Zero(kTag), hn::Zero(kTag)}; }

  static HWY_INLINE Strip load(const float* row, std::int64_t columns) {
    if (kWhole) {
      return {hn::LoadU(kTag, row), hn::LoadU(kTag, row + kLanes)};
    }
    return {hn::LoadN(kTag, row, columns), hn::LoadN(kTag, row + kLanes, past_low(columns))};
  }

  HWY_INLINE void store(float* row, std::int64_t columns) const {
    if (kWhole) {
      hn::StoreU(low, kTag, row);
      hn::StoreU(high, kTag, row + kLanes);
    } else {
      hn::StoreN(low, kTag, row, columns);
      hn::StoreN(high, kTag, row + kLanes, past_low(columns));
    }
  }

  HWY_INLINE void add_scaled(float factor, const Strip& other) {
    low = hn::MulAdd(hn::Set(kTag, factor), other.low, low);
    high = hn::MulAdd(hn::Set(kTag, factor), other.high, high);
  }

  static HWY_INLINE std::size_t past_low(std::int64_t columns) {
    return std::max<std::int64_t>(0, columns - kLanes);
  }

  Vector low;
  Vector high;
};

/// Calls `work(whole, column)` for each strip of a row; `whole` is a compile-time flag.
template <class Work>
HWY_INLINE void for_each_strip(std::int64_t width, const Work& work) {
  std::int64_t column = 0;
  for (; column + Strip<true>::kColumns <= width; column += Strip<true>::kColumns) {
    work(std::true_type(), column);
  }
  if (column < width) {
    work(std::false_type(), column);
  }
}

}  // namespace hgcn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
