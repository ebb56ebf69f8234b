#include "hgcn/nn/hgcnmda.hpp"

#include "hgcn/core/error.hpp"
#include "hgcn/ops/dense.hpp"
#include "hgcn/ops/graph.hpp"
#include "hgcn/ops/rows.hpp"

namespace hgcn::nn {
namespace {

SparseMatrix stack(const WeightedMatrix& upper, const WeightedMatrix& lower) {
  std::vector<Pair> entries = upper.pattern.pairs();
  for (const Pair entry : lower.pattern.pairs()) {
    entries.push_back({upper.pattern.rows() + entry.row, entry.column});
  }
  return {Adjacency(entries, upper.pattern.rows() + lower.pattern.rows(), upper.pattern.columns()),
          at::cat({upper.weights, lower.weights})};
}

std::vector<at::Tensor> split_sides(const HgcnmdaImpl::Inputs& inputs, const at::Tensor& stacked) {
  return stacked.split_with_sizes({inputs.genes[0].rows(), inputs.genes[1].rows()});
}

}  // namespace

HgcnmdaImpl::HgcnmdaImpl(std::int64_t inputs, const HgcnmdaShape& shape, Random random)
    : shape_(shape), dropout_random_(random.split("dropout")) {
  if (shape.layers < 1 || shape.width < 1 || shape.order < 0 || shape.dropout < 0 ||
      shape.dropout >= 1) {
    throw Error(
        "expected at least one layer of at least one unit, an order of at least 0 and a dropout "
        "below 1");
  }
  for (int layer = 0; layer < shape.layers; ++layer) {
    const std::string name = "convolution" + std::to_string(layer);
    const std::int64_t width = layer == 0 ? inputs : shape.width;
    convolutions.push_back(register_module(
        name, shape.filter == Filter::Gcn
                  ? std::shared_ptr<SpectralConvImpl>(
                        GraphConv(width, shape.width, random.split(name)).ptr())
                  : ChebyshevConv(width, shape.width, shape.order, random.split(name)).ptr()));
  }
  for (int level = 0; level <= shape.layers; ++level) {
    const auto read_out = [&](const std::string& side) {
      const std::string name = side + "_read_out" + std::to_string(level);
      return register_parameter(
          name, glorot(level == 0 ? inputs : shape.width, shape.width, random.split(name)));
    };
    read_outs.push_back({read_out("row"), read_out("column")});
  }
  decoder = register_module("decoder", BilinearDecoder(shape.width, random.split("decoder")));
}

HgcnmdaImpl::Inputs HgcnmdaImpl::prepare(const GeneGraphs& graphs) const {
  const Index genes = graphs.network.pattern.rows();
  if (graphs.row_genes.pattern.columns() != genes ||
      graphs.column_genes.pattern.columns() != genes) {
    throw Error("expected gene matrices with " + std::to_string(genes) +
                " columns, as in the network");
  }
  Inputs inputs{.filter = shape_.filter == Filter::Gcn ? gcn_operator(graphs.network)
                                                       : chebyshev_operator(graphs.network),
                .genes = {SparseMatrix(graphs.row_genes), SparseMatrix(graphs.column_genes)},
                .stacked_genes = stack(graphs.row_genes, graphs.column_genes),
                .features = graphs.features};
  if (inputs.features.defined()) {
    inputs.propagated_features = convolutions.front()->propagate(inputs.filter, inputs.features);
    inputs.pooled_features = inputs.stacked_genes * inputs.features;
  }
  return inputs;
}

const at::Generator& HgcnmdaImpl::dropout_generator() {
  const at::Device device = decoder->weight.device();
  if (!dropout_generator_.defined() || dropout_generator_.device() != device) {
    dropout_generator_ = make_generator(Random(dropout_random_.next()), device);
  }
  return dropout_generator_;
}

at::Tensor HgcnmdaImpl::dropout_mask(at::IntArrayRef size) {
  return at::rand(size, dropout_generator(), decoder->weight.options())
      .ge_(shape_.dropout)
      .div_(1 - shape_.dropout);
}

at::Tensor HgcnmdaImpl::drop(const at::Tensor& x) {
  return drops() ? x * dropout_mask(x.sizes()) : x;
}

at::Tensor HgcnmdaImpl::first_layer(const Inputs& inputs) {
  const SpectralConvImpl& layer = *convolutions.front();
  const bool rectify = shape_.layers > 1;
  at::Tensor hidden;
  if (!inputs.features.defined()) {
    hidden = layer.forward_one_hot(
        inputs.filter, drops() ? dropout_mask({inputs.filter.rows(), 1}) : at::Tensor());
  } else if (drops()) {
    hidden = layer.forward(inputs.filter, drop(inputs.features));
  } else {
    return dense_product(inputs.propagated_features, layer.weight, {.rectify = rectify});
  }
  return rectify ? hidden.relu() : hidden;
}

at::Tensor HgcnmdaImpl::project(const Inputs& inputs, const at::Tensor& pooled, int level) const {
  const auto& [row_weight, column_weight] = read_outs[level];
  if (!pooled.defined()) {
    return unit_rows(at::cat({inputs.genes[0] * row_weight, inputs.genes[1] * column_weight}));
  }
  const std::vector<at::Tensor> sides = split_sides(inputs, pooled);
  return unit_rows(
      at::cat({dense_product(sides[0], row_weight), dense_product(sides[1], column_weight)}));
}

Embeddings HgcnmdaImpl::encode(const Inputs& inputs) {
  at::Tensor sum = project(inputs, inputs.pooled_features, 0).relu();
  at::Tensor hidden = first_layer(inputs);
  at::Tensor last_pooled;
  for (int level = 1; level < shape_.layers; ++level) {
    sum = sum + project(inputs, inputs.stacked_genes * hidden, level).relu();
    const SpectralConvImpl& layer = *convolutions[level];
    if (level + 1 < shape_.layers) {
      hidden = layer.forward(inputs.filter, drop(hidden)).relu_();
    } else {
      // The last layer is linear, so its weights can wait until genes are pooled into far fewer
      // nodes.
      last_pooled = dense_product(
          inputs.stacked_genes * layer.propagate(inputs.filter, drop(hidden)), layer.weight);
    }
  }
  sum = sum + project(inputs, shape_.layers == 1 ? inputs.stacked_genes * hidden : last_pooled,
                      shape_.layers);
  const std::vector<at::Tensor> sides = split_sides(inputs, sum / (shape_.layers + 1));
  return {sides[0], sides[1]};
}

at::Tensor HgcnmdaImpl::forward(const Inputs& inputs, const PairIndex& pairs) {
  const Embeddings nodes = encode(inputs);
  return decoder->forward(nodes.rows, nodes.columns, pairs);
}

at::Tensor HgcnmdaImpl::forward(const GeneGraphs& graphs, const PairIndex& pairs) {
  return forward(prepare(graphs), pairs);
}

}  // namespace hgcn::nn
