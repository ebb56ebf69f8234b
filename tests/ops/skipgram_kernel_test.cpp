#include "hgcn/ops/skipgram_kernel.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include <gmock/gmock.h>

#include "hgcn/core/random.hpp"
#include "ops/simd.hpp"

namespace hgcn {
namespace {

using ::testing::FloatNear;
using ::testing::Pointwise;

std::vector<float> random_values(int count) {
  Random random(count);
  std::vector<float> values(count);
  for (float& value : values) {
    value = 0.3 * random.normal();
  }
  return values;
}

// Checks one step against the gradient of the objective, taken pair by pair.
void expect_gradient_step(const std::vector<int>& inputs, const std::vector<int>& outputs,
                          int width, float rate, float tolerance) {
  const std::vector<float> before = random_values((outputs.back() + 1) * width);
  std::vector<float> expected = before;
  for (const int input : inputs) {
    for (std::size_t t = 0; t < outputs.size(); ++t) {
      if (t > 0 && outputs[t] == outputs[0]) {
        continue;
      }
      const float* x = &before[input * width];
      const float* y = &before[outputs[t] * width];
      const double chance = 1 / (1 + std::exp(-std::inner_product(x, x + width, y, 0.0)));
      const double step = rate * ((t == 0 ? 1 : 0) - chance);
      for (int k = 0; k < width; ++k) {
        expected[input * width + k] += step * y[k];
        expected[outputs[t] * width + k] += step * x[k];
      }
    }
  }
  testing::for_each_simd_target([&] {
    std::vector<float> actual = before;
    const auto pointers = [&](const std::vector<int>& rows) {
      std::vector<float*> result(rows.size());
      std::ranges::transform(rows, result.begin(), [&](int row) { return &actual[row * width]; });
      return result;
    };
    skipgram_step(pointers(inputs), pointers(outputs), width, rate);
    EXPECT_THAT(actual, Pointwise(FloatNear(tolerance), expected));
  });
}

std::vector<int> count_from(int first, int count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

TEST(SkipgramKernel, StepsAlongTheGradient) {
  for (const int inputs : {1, 2, 3, 11, 20, kSkipgramMaxInputs}) {
    for (const int outputs : {2, 6}) {
      expect_gradient_step(count_from(0, inputs), count_from(inputs, outputs), 48, 0.1, 1e-5);
    }
  }
}

// In the next two, later parts of the step see the earlier ones, which matters to second order.
TEST(SkipgramKernel, TakesAnyNumberOfNegatives) {
  expect_gradient_step(count_from(0, 5), count_from(5, 15), 16, 1e-3, 1e-5);
}

TEST(SkipgramKernel, CountsRepeatedRowsAndSkipsTheNegativeThatIsPositive) {
  expect_gradient_step({0, 1, 0, 2, 0}, {3, 4, 3, 4, 5, 6}, 128, 1e-3, 1e-5);
}

TEST(SkipgramKernel, MergesCopies) {
  constexpr int kWidth = 32;
  const std::vector<float> values = random_values(3 * kWidth);
  std::vector<float> expected(kWidth);
  for (int k = 0; k < kWidth; ++k) {
    expected[k] = values[k] + 0.75 * (values[kWidth + k] + values[2 * kWidth + k] - 2 * values[k]);
  }
  testing::for_each_simd_target([&] {
    std::vector<float> row(values.begin(), values.begin() + kWidth);
    merge_copies(row.data(), &values[kWidth], 2, kWidth, 0.75);
    EXPECT_THAT(row, Pointwise(FloatNear(1e-6), expected));
  });
}

}  // namespace
}  // namespace hgcn
