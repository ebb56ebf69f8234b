#include "hgcn/nn/gclmi.hpp"

#include "hgcn/core/error.hpp"
#include "hgcn/ops/dense.hpp"
#include "hgcn/ops/graph.hpp"

namespace hgcn::nn {
namespace {

/// `[[0, M], [M', 0]]` (equation 6).
WeightedMatrix both_directions(const WeightedMatrix& links) {
  const PairIndex ends = to_tensor(links.pattern.pairs());
  const at::Tensor forward = at::stack({ends.rows, ends.columns + links.pattern.rows()});
  const std::int64_t nodes = links.pattern.rows() + links.pattern.columns();
  // The pattern lives on the host, so it is sorted there.
  const at::Tensor weights = links.weights.cpu().repeat(2);
  WeightedMatrix both =
      at::_sparse_coo_tensor_unsafe(at::cat({forward, forward.flip(0)}, 1), weights, {nodes, nodes},
                                    weights.options().layout(at::kSparse));
  both.weights = both.weights.to(links.weights.device());
  return both;
}

}  // namespace

GclmiFactors::GclmiFactors(const WeightedMatrix& links, at::Tensor row_profiles,
                           at::Tensor column_profiles)
    : filter(first_order_operator(both_directions(links))),
      row_features(std::move(row_profiles)),
      column_features(std::move(column_profiles)) {
  if (row_features.size(0) != links.pattern.rows() ||
      column_features.size(0) != links.pattern.columns()) {
    throw Error(c10::str("expected features for ", links.pattern.rows(), " rows and ",
                         links.pattern.columns(), " columns, got ", row_features.sizes(), " and ",
                         column_features.sizes()));
  }
}

at::Tensor gclmi_inputs(const WeightedMatrix& links, const at::Tensor& row_features,
                        const at::Tensor& column_features) {
  return GclmiFactors(links, row_features, column_features).filter *
         at::block_diag({row_features, column_features});
}

GclmiImpl::GclmiImpl(const GclmiShape& shape, Random random)
    : weight(
          register_parameter("weight", glorot(shape.inputs, shape.width, random.split("weight")))),
      bias(register_parameter(
          "bias", glorot(shape.rows + shape.columns, shape.width, random.split("bias")))),
      decoder(register_module("decoder", BilinearDecoder(shape.width, random.split("decoder")))),
      shape_(shape) {}

Embeddings GclmiImpl::split_sides(const at::Tensor& nodes) const {
  const std::vector<at::Tensor> sides = nodes.split_with_sizes({shape_.rows, shape_.columns});
  return {sides[0], sides[1]};
}

Embeddings GclmiImpl::encode(const at::Tensor& inputs) const {
  return split_sides(dense_product(inputs, weight, {.bias = bias, .rectify = true}));
}

Embeddings GclmiImpl::encode(const GclmiFactors& factors) const {
  const std::vector<at::Tensor> weights =
      weight.split_with_sizes({factors.row_features.size(1), factors.column_features.size(1)});
  const at::Tensor projected = at::cat({dense_product(factors.row_features, weights[0]),
                                        dense_product(factors.column_features, weights[1])});
  return split_sides((factors.filter * projected).add_(bias).relu_());
}

at::Tensor GclmiImpl::forward(const GclmiFactors& factors, const PairIndex& pairs) {
  const Embeddings nodes = encode(factors);
  return decoder->forward(nodes.rows, nodes.columns, pairs);
}

at::Tensor GclmiImpl::forward(const at::Tensor& inputs, const PairIndex& pairs) {
  const Embeddings nodes = encode(inputs);
  return decoder->forward(nodes.rows, nodes.columns, pairs);
}

at::Tensor GclmiImpl::forward(const WeightedMatrix& links, const at::Tensor& row_features,
                              const at::Tensor& column_features, const PairIndex& pairs) {
  return forward(GclmiFactors(links, row_features, column_features), pairs);
}

}  // namespace hgcn::nn
