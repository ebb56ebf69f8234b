// The float32 kernels, on every instruction set, against Torch's operators in float64.
#include <functional>
#include <limits>

#include <ATen/ops/randn.h>
#include <gtest/gtest.h>

#include "hgcn/ops/dense.hpp"
#include "hgcn/ops/device.hpp"
#include "hgcn/ops/ensemble.hpp"
#include "hgcn/ops/rows.hpp"
#include "hgcn/ops/sparse.hpp"
#include "ops/simd.hpp"

namespace hgcn {
namespace {

using Tensors = std::vector<at::Tensor>;
using Operation = std::function<at::Tensor(const Tensors&)>;

at::Tensor normal(at::IntArrayRef shape, int seed = 0) {
  return at::randn(shape, make_generator(Random(seed)), at::kDouble).to(at::kFloat);
}

// The result, then its gradient with respect to each input.
Tensors value_and_gradients(const Operation& operation, Tensors inputs, at::ScalarType type) {
  for (at::Tensor& input : inputs) {
    input = input.detach().to(type).requires_grad_();
  }
  Tensors results = {operation(inputs)};
  results[0].backward(normal(results[0].sizes(), 9).to(type));
  for (const at::Tensor& input : inputs) {
    results.push_back(input.grad());
  }
  return results;
}

void expect_matches_float64(const Operation& operation, const Tensors& inputs) {
  const Tensors expected = value_and_gradients(operation, inputs, at::kDouble);
  const auto run = [&](int threads) {
    const ThreadLimit limit(threads);
    return value_and_gradients(operation, inputs, at::kFloat);
  };
  testing::for_each_simd_target([&] {
    const Tensors actual = run(1);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const double tolerance = 1e-5 * (1 + expected[i].abs().max().item<double>());
      EXPECT_TRUE(actual[i].to(at::kDouble).allclose(expected[i], 0, tolerance))
          << "result " << i << " of shape " << actual[i].sizes();
    }
  });
  EXPECT_TRUE(std::ranges::equal(run(1), run(3), &at::Tensor::equal));
}

TEST(DenseProduct, MatchesForEveryShapeOfTile) {
  const Operation product = [](const Tensors& x) { return dense_product(x[0], x[1]); };
  for (const auto [m, k, n] : std::vector<std::array<int, 3>>{
           {1, 1, 1}, {7, 3, 25}, {13, 300, 32}, {2500, 40, 70}, {5, 2401, 9}}) {
    expect_matches_float64(product, {normal({m, k}), normal({k, n}, 1)});
    expect_matches_float64(product, {normal({k, m}).t(), normal({n, k}, 1).t()});
  }
}

TEST(DenseProduct, AddsTheBiasAndRectifies) {
  expect_matches_float64(
      [](const Tensors& x) { return dense_product(x[0], x[1], {.bias = x[2], .rectify = true}); },
      {normal({200, 270}), normal({270, 35}, 1), normal({200, 35}, 2)});
}

TEST(DenseProduct, DoesNotHideNanBehindTheRelu) {
  const at::Tensor left = normal({1, 1}).fill_(std::numeric_limits<float>::quiet_NaN());
  EXPECT_TRUE(dense_product(left, normal({1, 1}), {.rectify = true}).isnan().item<bool>());
}

TEST(EnsembleLayer, MatchesWithOwnAndSharedInputs) {
  for (const Activation activation : {Activation::None, Activation::Silu}) {
    const Operation layer = [&](const Tensors& x) {
      return ensemble_layer(x[0].expand({3, -1, -1}), x[1], x[2], activation);
    };
    for (const auto [m, k, n] :
         std::vector<std::array<int, 3>>{{1, 1, 1}, {7, 16, 1}, {130, 300, 32}, {9, 5, 41}}) {
      const at::Tensor weight = normal({3, k, n}, 1);
      expect_matches_float64(layer, {normal({3, m, k}), weight, normal({3, 1, n}, 2)});
      expect_matches_float64(layer, {normal({m, k}), weight, normal({3, 1, n}, 2).mul(100)});
    }
  }
}

TEST(TiledProduct, MatchesWithPanelsBandsAHubAndEmptyRows) {
  constexpr Index kRows = 700;
  constexpr Index kColumns = 7000;
  Random random(1);
  std::vector<Pair> entries;
  for (int i = 0; i < 30'000; ++i) {
    entries.push_back(
        {Index(i % 10 == 0 ? 3 : 2 * random.below(kRows / 2 - 5)), Index(random.below(kColumns))});
  }
  const Adjacency pattern(entries, kRows, kColumns);
  const at::Tensor values = normal({pattern.entries()});
  const SparseMatrix single(pattern, values);
  const SparseMatrix precise(pattern, values.to(at::kDouble));
  for (const int width : {1, 32, 75}) {
    expect_matches_float64(
        [&](const Tensors& x) { return (x[0].dtype() == at::kFloat ? single : precise) * x[0]; },
        {normal({kColumns, width}, 1)});
  }
}

TEST(TiledProduct, GivesZerosWithoutEntries) {
  const SparseMatrix empty(Adjacency(std::vector<Pair>(), 3, 2));
  EXPECT_EQ((empty * normal({2, 4})).count_nonzero().item<int>(), 0);
}

TEST(RowKernels, Match) {
  const PairIndex pairs = to_tensor(std::vector<Pair>{{0, 1}, {4, 2}, {0, 1}, {3, 0}, {0, 0}});
  for (const int width : {3, 25, 32, 70}) {
    const at::Tensor left = normal({5, width});
    expect_matches_float64([&](const Tensors& x) { return pair_dots(x[0], x[1], pairs); },
                           {left, normal({3, width}, 1)});
    const at::Tensor right = normal({3, width}, 1);
    testing::for_each_simd_target([&] {
      EXPECT_TRUE(pair_products(left, right, pairs)
                      .equal(left.index({pairs.rows}).mul(right.index({pairs.columns}))));
    });
    const Operation unit = [](const Tensors& x) { return unit_rows(x[0]); };
    expect_matches_float64(unit, {left});
    expect_matches_float64(unit, {left.mul(0)});
  }
}

}  // namespace
}  // namespace hgcn
