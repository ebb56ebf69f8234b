#include <ATen/ATen.h>
#include <gmock/gmock.h>

#include "hgcn/core/error.hpp"
#include "hgcn/nn/gclmi.hpp"
#include "hgcn/nn/hgcnmda.hpp"
#include "hgcn/ops/graph.hpp"
#include "hgcn/ops/rows.hpp"

// Each network is compared with its paper's equations, written out on dense matrices. In float32 it
// runs on our kernels, and in float64 on the Torch operators that a GPU uses.
namespace hgcn::nn {
namespace {

using at::Tensor;

Tensor matrix(std::int64_t rows, const std::vector<double>& values) {
  return at::tensor(values, at::kDouble).view({rows, -1});
}

Tensor noise(at::IntArrayRef size, int seed) {
  return at::randn(size, make_generator(Random(seed)), at::kDouble);
}

::testing::AssertionResult close(const Tensor& found, const Tensor& expected,
                                 double tolerance = 1e-5) {
  if (found.sizes() == expected.sizes() &&
      found.to(at::kDouble).allclose(expected.to(at::kDouble), tolerance, tolerance)) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << c10::str(found, "\ninstead of\n", expected);
}

/// A triangle with a tail, and one isolated gene.
Tensor gene_network() {
  return matrix(5, {0, 1, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0});
}
Tensor row_genes() {
  return matrix(2, {1, 0, 0, 1, 0, 0, 1, 1, 0, 1});
}
/// The last column has no gene.
Tensor column_genes() {
  return matrix(3, {1, 1, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0});
}
PairIndex all_pairs() {
  return to_tensor(std::vector<Pair>{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}});
}
Tensor identity(const Tensor& like) {
  return at::eye(like.size(0), at::kDouble);
}

Tensor plain_normalised(const Tensor& graph) {
  const Tensor root = graph.sum(1).rsqrt().nan_to_num(0, 0).diag();
  return root.mm(graph).mm(root);
}

/// The filter's terms as matrices: equation 1, or equations 3, 6 and 7.
std::vector<Tensor> plain_terms(const HgcnmdaShape& shape) {
  const Tensor graph = gene_network();
  if (shape.filter == Filter::Gcn) {
    return {plain_normalised(graph + identity(graph))};
  }
  const Tensor laplacian = identity(graph) - plain_normalised(graph);
  const Tensor scaled = 2 * laplacian / at::linalg_eigvalsh(laplacian).max() - identity(graph);
  std::vector<Tensor> terms = {identity(graph), scaled};
  for (int k = 2; k <= shape.order; ++k) {
    terms.push_back(2 * scaled.mm(terms[k - 1]) - terms[k - 2]);
  }
  return terms;
}

Tensor plain_convolution(const HgcnmdaShape& shape, const Tensor& x, const Tensor& weight) {
  const std::vector<Tensor> terms = plain_terms(shape);
  Tensor sum = at::zeros({x.size(0), weight.size(1)}, at::kDouble);
  for (std::size_t k = 0; k < terms.size(); ++k) {
    sum = sum + terms[k].mm(x).mm(weight.to(at::kDouble).chunk(terms.size())[k]);
  }
  return sum;
}

Tensor plain_hgcnmda(const HgcnmdaImpl& network, const HgcnmdaShape& shape, Tensor hidden) {
  const std::array genes = {row_genes(), column_genes()};
  std::array<std::vector<Tensor>, 2> read_outs;
  for (int level = 0; level <= shape.layers; ++level) {
    const auto activate = [&](const Tensor& x) { return level < shape.layers ? x.relu() : x; };
    if (level > 0) {
      hidden = activate(plain_convolution(shape, hidden, network.convolutions[level - 1]->weight));
    }
    for (const int side : {0, 1}) {
      const Tensor pooled =
          genes[side].mm(hidden).mm(network.read_outs[level][side].to(at::kDouble));
      read_outs[side].push_back(activate(pooled / pooled.norm(2, 1, true).clamp_min(1e-6)));
    }
  }
  return at::stack(read_outs[0])
      .mean(0)
      .mm(network.decoder->weight.to(at::kDouble))
      .mm(at::stack(read_outs[1]).mean(0).t())
      .flatten();
}

/// Compares autograd's gradient of `output` with central differences of the float64 `plain`.
void expect_gradients(const std::vector<Tensor>& parameters, const Tensor& output,
                      const std::function<Tensor()>& plain) {
  const Tensor direction = noise(output.sizes(), 99);
  (output * direction).sum().backward();
  const at::NoGradGuard no_grad;
  for (const Tensor& parameter : parameters) {
    const Tensor gradient = parameter.grad().flatten().clone();
    parameter.mutable_grad().reset();
    parameter.set_data(parameter.to(at::kDouble));
    const Tensor values = parameter.view(-1);
    const Tensor differences = at::zeros_like(values);
    for (std::int64_t i = 0; i < values.numel(); ++i) {
      constexpr double kStep = 1e-6;
      values[i] += kStep;
      const Tensor above = plain();
      values[i] -= 2 * kStep;
      differences[i] = ((above - plain()) * direction).sum() / (2 * kStep);
      values[i] += kStep;
    }
    EXPECT_TRUE(close(gradient, differences, 1e-3));
  }
}

TEST(GraphConv, GivesAHandWorkedResult) {
  // The path 0 - 1 - 2 has degrees 2, 3, 2 with its loops.
  GraphConv layer(1, 1);
  layer->weight.set_data(at::full({1, 1}, 2, at::kFloat));
  const Tensor path = matrix(3, {0, 1, 0, 1, 0, 1, 0, 1, 0}).to(at::kFloat).to_sparse();
  const double mixed = 1 / std::sqrt(6);
  EXPECT_TRUE(close(layer(gcn_operator(path), matrix(3, {1, 2, 4}).to(at::kFloat)),
                    2 * matrix(3, {0.5 + (2 * mixed), (5 * mixed) + (2.0 / 3), (2 * mixed) + 2})));
}

class BothPrecisions : public ::testing::TestWithParam<at::ScalarType> {
 protected:
  static Tensor dense(const Tensor& values) { return values.to(GetParam()); }
  static Tensor coo(const Tensor& values) { return dense(values).to_sparse(); }
};
INSTANTIATE_TEST_SUITE_P(Networks, BothPrecisions, ::testing::Values(at::kFloat, at::kDouble));

TEST_P(BothPrecisions, SparseProductAndItsGradientMatchDenseAtEveryWidth) {
  const Tensor values = noise({300, 200}, 1) * noise({300, 200}, 2).gt(0.5);
  const SparseMatrix sparse(coo(values));
  for (const int width : {1, 7, 16, 32, 45, 130}) {
    const Tensor x = dense(noise({width, 200}, width)).t().requires_grad_();
    const Tensor direction = noise({300, width}, 3);
    const Tensor product = sparse * x;
    product.backward(dense(direction));
    EXPECT_TRUE(close(product, values.mm(x.to(at::kDouble)), 1e-4));
    EXPECT_TRUE(close(x.grad(), values.t().mm(direction), 1e-4));
  }
  EXPECT_THROW(sparse * dense(noise({3, 3}, 0)), Error);
  EXPECT_THROW(SparseMatrix(dense(values)).rows(), Error);
}

TEST_P(BothPrecisions, PairDotsMatchTheFullProductWithRepeatedPairs) {
  const PairIndex pairs = to_tensor(std::vector<Pair>{{0, 1}, {2, 1}, {0, 1}, {1, 0}});
  for (const int width : {3, 37}) {
    const Tensor left = dense(noise({3, width}, 1)).requires_grad_();
    const Tensor right = dense(noise({2, width}, 2)).requires_grad_();
    const auto plain = [&] {
      return left.to(at::kDouble)
          .mm(right.to(at::kDouble).t())
          .take(pairs.rows * 2 + pairs.columns);
    };
    const Tensor dots = pair_dots(left, right, pairs);
    EXPECT_TRUE(close(dots, plain()));
    EXPECT_ANY_THROW(pair_dots(dense(right), dense(right), pairs));
    expect_gradients({left, right}, dots, plain);
  }
}

TEST_P(BothPrecisions, ConvolutionsEqualTheirEquations) {
  // Widening and narrowing layers multiply in different orders.
  for (const int inputs : {2, 6}) {
    const Tensor x = noise({5, inputs}, 1);
    GraphConv first_order(inputs, 4);
    first_order->to(GetParam());
    EXPECT_TRUE(close(first_order(gcn_operator(coo(gene_network())), dense(x)),
                      plain_convolution({}, x, first_order->weight)));
    for (const int order : {1, 2, 4}) {
      ChebyshevConv layer(inputs, 4, order);
      layer->to(GetParam());
      EXPECT_TRUE(
          close(layer(chebyshev_operator(coo(gene_network())), dense(x)),
                plain_convolution({.filter = Filter::Chebyshev, .order = order}, x, layer->weight),
                1e-4));
    }
  }
}

TEST_P(BothPrecisions, HgcnmdaEqualsItsEquationsAndFiniteDifferences) {
  for (const HgcnmdaShape shape :
       {HgcnmdaShape{.layers = 1, .width = 3}, HgcnmdaShape{.layers = 2, .width = 4},
        HgcnmdaShape{.layers = 3, .width = 3},
        HgcnmdaShape{.filter = Filter::Chebyshev, .width = 3}}) {
    for (const bool one_hot : {false, true}) {
      SCOPED_TRACE(c10::str(shape.layers, " layers, one-hot ", one_hot));
      const Tensor features = one_hot ? identity(gene_network()) : noise({5, 4}, 1);
      Hgcnmda network(features.size(1), shape, Random(3));
      network->to(GetParam());
      const GeneGraphs graphs{coo(gene_network()), coo(row_genes()), coo(column_genes()),
                              one_hot ? Tensor() : dense(features)};
      const auto plain = [&] { return plain_hgcnmda(*network, shape, features); };
      const Tensor logits = network->forward(graphs, all_pairs());
      EXPECT_TRUE(close(logits, plain(), 1e-4));
      expect_gradients(network->parameters(), logits, plain);
    }
  }
}

TEST_P(BothPrecisions, DropoutActsOnlyInTraining) {
  const HgcnmdaShape shape{.width = 8, .dropout = 0.5};
  const Tensor features = noise({5, 4}, 1);
  Hgcnmda network(4, shape);
  network->to(GetParam());
  const GeneGraphs graphs{coo(gene_network()), coo(row_genes()), coo(column_genes()),
                          dense(features)};
  EXPECT_FALSE(close(network->forward(graphs, all_pairs()), network->forward(graphs, all_pairs())));
  network->eval();
  EXPECT_TRUE(
      close(network->forward(graphs, all_pairs()), plain_hgcnmda(*network, shape, features)));
}

TEST_P(BothPrecisions, GclmiEqualsItsEquationsAndFiniteDifferences) {
  const Tensor links = matrix(2, {1, 1, 0, 0, 1, 0});
  const Tensor row_features = noise({2, 3}, 1);
  const Tensor column_features = noise({3, 2}, 2);
  const Tensor graph = at::cat({at::cat({at::zeros({2, 2}, at::kDouble), links}, 1),
                                at::cat({links.t(), at::zeros({3, 3}, at::kDouble)}, 1)});
  const Tensor convolved = (identity(graph) + plain_normalised(graph))
                               .mm(at::block_diag({row_features, column_features}));

  Gclmi network(GclmiShape{.rows = 2, .columns = 3, .inputs = 5, .width = 4});
  network->to(GetParam());
  const auto plain = [&] {
    const Tensor encoded = (convolved.mm(network->weight.to(at::kDouble)) + network->bias).relu();
    return encoded.slice(0, 0, 2)
        .mm(network->decoder->weight.to(at::kDouble))
        .mm(encoded.slice(0, 2).t())
        .flatten();
  };
  const Tensor output =
      network->forward(coo(links), dense(row_features), dense(column_features), all_pairs());
  EXPECT_TRUE(close(output, plain()));
  const Tensor hoisted = gclmi_inputs(coo(links), dense(row_features), dense(column_features));
  EXPECT_TRUE(close(hoisted, convolved));
  EXPECT_TRUE(close(network->forward(hoisted, all_pairs()), plain()));
  expect_gradients(network->parameters(), output, plain);
}

}  // namespace
}  // namespace hgcn::nn
