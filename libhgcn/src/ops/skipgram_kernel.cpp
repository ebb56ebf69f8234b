#include "hgcn/ops/skipgram_kernel.hpp"

#include <algorithm>
#include <array>

#include "ops/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/skipgram_kernel.cpp"
#include <hwy/foreach_target.h>

#include "ops/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hgcn::HWY_NAMESPACE {
namespace {

static_assert(kSkipgramWidthStep % kLanes == 0);

// Outputs handled at once: one positive and the usual five negatives. With their gradients they
// just fit the 16 registers of AVX2.
constexpr int kTile = 6;
// Scores are laid out as inputs x kTile. While they are summed, each takes kLanes / 4 floats.
constexpr int kScoreFloats = kSkipgramMaxInputs * kTile * kLanes / 4 + 2 * kLanes;

// The sums of neighbouring lanes of `first`, then those of `second`.
HWY_INLINE Vector fold(Vector first, Vector second) {
  return hn::Add(hn::ConcatEven(kTag, second, first), hn::ConcatOdd(kTag, second, first));
}

// The dot products of two inputs with a tile, each left as a quarter vector of partial sums.
HWY_INLINE void partial_scores(const float* first, const float* second, float* const* tile,
                               int width, float* partial) {
  Vector sums[2 * kTile];
  for (Vector& sum : sums) {
    sum = hn::Zero(kTag);
  }
  for (std::ptrdiff_t k = 0; k < width; k += kLanes) {
    const Vector upper = hn::LoadU(kTag, first + k);
    const Vector lower = hn::LoadU(kTag, second + k);
    HWY_UNROLL(6)
    for (int t = 0; t < kTile; ++t) {
      const Vector output = hn::LoadU(kTag, tile[t] + k);
      sums[t] = hn::MulAdd(upper, output, sums[t]);
      sums[kTile + t] = hn::MulAdd(lower, output, sums[kTile + t]);
    }
  }
  HWY_UNROLL(3)
  for (int i = 0; i < 2 * kTile; i += 4) {
    hn::Store(fold(fold(sums[i], sums[i + 1]), fold(sums[i + 2], sums[i + 3])), kTag,
              partial + i / 4 * kLanes);
  }
}

HWY_INLINE void score(std::span<float* const> inputs, float* const* tile, int width,
                      float* scores) {
  const int count = static_cast<int>(inputs.size());
  int floats = 0;
  for (int i = 0; i < count; i += 2, floats += 2 * kTile / 4 * kLanes) {
    partial_scores(inputs[i], inputs[std::min(i + 1, count - 1)], tile, width, scores + floats);
  }
  for (int parts = kLanes / 4; parts > 1; parts /= 2) {
    hn::Store(hn::Zero(kTag), kTag, scores + floats);
    int folded = 0;
    for (; 2 * folded < floats; folded += kLanes) {
      const float* pair = scores + 2 * folded;
      hn::Store(fold(hn::Load(kTag, pair), hn::Load(kTag, pair + kLanes)), kTag, scores + folded);
    }
    floats = folded;
  }
}

// 1 at each score that belongs to the first output of a tile.
constexpr auto kFirstOfTile = [] {
  std::array<float, kSkipgramMaxInputs * kTile + kLanes> marks{};
  for (std::size_t i = 0; i < marks.size(); i += kTile) {
    marks[i] = 1;
  }
  return marks;
}();

// Replaces each score by rate x (label - s(score)).
HWY_INLINE void to_steps(float* scores, int count, float first_label, float rate) {
  // Beyond this s is flat, and the steps would be subnormal numbers, which are slow.
  constexpr float kLimit = 20;
  for (int i = 0; i < count; i += kLanes) {
    const Vector chance = sigmoid(hn::Load(kTag, scores + i), kLimit);
    const Vector error =
        hn::MulSub(hn::LoadU(kTag, &kFirstOfTile[i]), hn::Set(kTag, first_label), chance);
    hn::Store(hn::Mul(error, hn::Set(kTag, rate)), kTag, scores + i);
  }
}

// `kVectors` columns of vectors, from float `k` of each row.
template <int kVectors>
HWY_INLINE void update_columns(std::span<float* const> inputs, float* const* tile, std::ptrdiff_t k,
                               const float* steps) {
  Vector outputs[kVectors * kTile];
  Vector changes[kVectors * kTile];
  const auto place = [&](int i) { return tile[i / kVectors] + k + (i % kVectors * kLanes); };
  HWY_UNROLL(12)
  for (int i = 0; i < kVectors * kTile; ++i) {
    outputs[i] = hn::LoadU(kTag, place(i));
    changes[i] = hn::Zero(kTag);
  }
  for (float* row : inputs) {
    Vector input[kVectors];
    Vector moved[kVectors];
    for (int v = 0; v < kVectors; ++v) {
      input[v] = moved[v] = hn::LoadU(kTag, row + k + (v * kLanes));
    }
    HWY_UNROLL(12)
    for (int i = 0; i < kVectors * kTile; ++i) {
      const Vector size = hn::Set(kTag, steps[i / kVectors]);
      moved[i % kVectors] = hn::MulAdd(size, outputs[i], moved[i % kVectors]);
      changes[i] = hn::MulAdd(size, input[i % kVectors], changes[i]);
    }
    for (int v = 0; v < kVectors; ++v) {
      hn::StoreU(moved[v], kTag, row + k + (v * kLanes));
    }
    steps += kTile;
  }
  // Loaded again, because a row may be in the tile twice.
  HWY_UNROLL(12)
  for (int i = 0; i < kVectors * kTile; ++i) {
    hn::StoreU(hn::Add(hn::LoadU(kTag, place(i)), changes[i]), kTag, place(i));
  }
}

HWY_INLINE void update(std::span<float* const> inputs, float* const* tile, int width,
                       const float* steps) {
  // An input's sum is a chain of dependent steps. With 32 registers, two such run side by side.
  constexpr std::ptrdiff_t kAtOnce = HWY_ARCH_ARM_A64 || HWY_TARGET == HWY_AVX3 ? 2 : 1;
  std::ptrdiff_t k = 0;
  for (; k + (kAtOnce * kLanes) <= width; k += kAtOnce * kLanes) {
    update_columns<kAtOnce>(inputs, tile, k, steps);
  }
  if (k < width) {
    update_columns<1>(inputs, tile, k, steps);
  }
}

void step(std::span<float* const> inputs, std::span<float* const> outputs, int width, float rate) {
  HWY_ALIGN float scores[kScoreFloats];
  const int count = static_cast<int>(inputs.size()) * kTile;
  for (std::size_t first = 0; first < outputs.size(); first += kTile) {
    // The last tile is filled up with the positive row, whose repeats take no step.
    float* tile[kTile];
    for (int t = 0; t < kTile; ++t) {
      tile[t] = outputs[first + t < outputs.size() ? first + t : 0];
    }
    score(inputs, tile, width, scores);
    to_steps(scores, count, first == 0 ? 1 : 0, rate);
    for (int t = first == 0 ? 1 : 0; t < kTile; ++t) {
      for (int i = t; tile[t] == outputs[0] && i < count; i += kTile) {
        scores[i] = 0;
      }
    }
    update(inputs, tile, width, scores);
  }
}

void merge(float* row, const float* copies, int count, int width, float share) {
  for (int k = 0; k < width; k += kLanes) {
    const Vector before = hn::LoadU(kTag, row + k);
    Vector change = hn::Zero(kTag);
    for (std::ptrdiff_t copy = 0; copy < count; ++copy) {
      change = hn::Add(change, hn::Sub(hn::LoadU(kTag, copies + copy * width + k), before));
    }
    hn::StoreU(hn::MulAdd(change, hn::Set(kTag, share), before), kTag, row + k);
  }
}

}  // namespace
}  // namespace hgcn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hgcn {

HWY_EXPORT(step);
HWY_EXPORT(merge);

void skipgram_step(std::span<float* const> inputs, std::span<float* const> outputs, int width,
                   float rate) {
  HWY_DYNAMIC_DISPATCH(step)(inputs, outputs, width, rate);
}

void merge_copies(float* row, const float* copies, int count, int width, float share) {
  HWY_DYNAMIC_DISPATCH(merge)(row, copies, count, width, share);
}

}  // namespace hgcn
#endif
