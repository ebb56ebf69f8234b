#include "hgcn/nn/gclmi.hpp"

#include "hgcn/core/error.hpp"
#include "hgcn/ops/dense.hpp"
#include "hgcn/ops/graph.hpp"

namespace hgcn::nn {
namespace {

/// `[[0, M], [M', 0]]` (equation 6).
WeightedMatrix both_directions(const WeightedMatrix& links) {
  const PairIndex ends = to_tensor(links.pattern.pairs()).to(links.weights.device());
  const at::Tensor forward = at::stack({ends.rows, ends.columns + links.pattern.rows()});
  const std::int64_t nodes = links.pattern.rows() + links.pattern.columns();
  return at::_sparse_coo_tensor_unsafe(at::cat({forward, forward.flip(0)}, 1),
                                       links.weights.repeat(2), {nodes, nodes},
                                       links.weights.options().layout(at::kSparse));
}

}  // namespace

at::Tensor gclmi_inputs(const WeightedMatrix& links, const at::Tensor& row_features,
                        const at::Tensor& column_features) {
  if (row_features.size(0) != links.pattern.rows() ||
      column_features.size(0) != links.pattern.columns()) {
    throw Error(c10::str("expected features for ", links.pattern.rows(), " rows and ",
                         links.pattern.columns(), " columns, got ", row_features.sizes(), " and ",
                         column_features.sizes()));
  }
  const at::Tensor features = at::block_diag({row_features, column_features});
  return features + normalised_adjacency(both_directions(links)) * features;
}

GclmiImpl::GclmiImpl(const GclmiShape& shape, Random random)
    : weight(
          register_parameter("weight", glorot(shape.inputs, shape.width, random.split("weight")))),
      bias(register_parameter(
          "bias", glorot(shape.rows + shape.columns, shape.width, random.split("bias")))),
      decoder(register_module("decoder", BilinearDecoder(shape.width, random.split("decoder")))),
      shape_(shape) {}

Embeddings GclmiImpl::encode(const at::Tensor& inputs) const {
  const std::vector<at::Tensor> sides =
      dense_product(inputs, weight, {.bias = bias, .rectify = true})
          .split_with_sizes({shape_.rows, shape_.columns});
  return {sides[0], sides[1]};
}

at::Tensor GclmiImpl::forward(const at::Tensor& inputs, const PairIndex& pairs) {
  const Embeddings nodes = encode(inputs);
  return decoder->forward(nodes.rows, nodes.columns, pairs);
}

at::Tensor GclmiImpl::forward(const WeightedMatrix& links, const at::Tensor& row_features,
                              const at::Tensor& column_features, const PairIndex& pairs) {
  return forward(gclmi_inputs(links, row_features, column_features), pairs);
}

}  // namespace hgcn::nn
