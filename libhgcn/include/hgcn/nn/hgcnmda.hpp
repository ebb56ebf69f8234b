#pragma once

#include <array>

#include "hgcn/nn/layers.hpp"

namespace hgcn::nn {

enum class Filter { Gcn, Chebyshev };

struct HgcnmdaShape {
  Filter filter = Filter::Gcn;
  /// Of the Chebyshev polynomials.
  int order = 3;
  int layers = 2;
  int width = 32;
  /// On the inputs of the convolutions, in training mode.
  double dropout = 0;
};

/// The graphs that HGCNMDA reads, all on one device. Each may be given as a sparse COO tensor.
struct GeneGraphs {
  /// [genes, genes], symmetric, not normalised.
  WeightedMatrix network;
  /// [rows, genes] and [columns, genes].
  WeightedMatrix row_genes;
  WeightedMatrix column_genes;
  /// Dense [genes, inputs], or undefined for one-hot features.
  at::Tensor features;
};

/// HGCNMDA (Li et al. 2019). Convolutions run over the gene network (equation 10; ReLU, but the
/// last is linear). The input and each layer are summed over a node's genes and projected
/// (equations 11 and 12), scaled to unit length and, but for the last, rectified. Their mean is the
/// node's embedding, and a bilinear decoder gives the logit of a link (equation 15).
class HgcnmdaImpl : public torch::nn::Module {
 public:
  /// Everything that does not depend on the weights. Fits on the same graphs can share one.
  struct Inputs {
    SparseMatrix filter;
    std::array<SparseMatrix, 2> genes;
    /// Both sides' `genes`, one above the other, so that one product serves both.
    SparseMatrix stacked_genes;
    /// These three are undefined for one-hot features.
    at::Tensor features;
    at::Tensor propagated_features;
    at::Tensor pooled_features;
  };

  /// `inputs` is the width of the gene features, or the number of genes if they are one-hot.
  HgcnmdaImpl(std::int64_t inputs, const HgcnmdaShape& shape, Random random = Random());

  Inputs prepare(const GeneGraphs& graphs) const;
  Embeddings encode(const Inputs& inputs);
  /// Logits, [pairs].
  at::Tensor forward(const Inputs& inputs, const PairIndex& pairs);
  at::Tensor forward(const GeneGraphs& graphs, const PairIndex& pairs);
  /// What dropout draws from, on the device where the weights now are.
  const at::Generator& dropout_generator();

  std::vector<std::shared_ptr<SpectralConvImpl>> convolutions;
  /// For the input and each layer, the projections of the rows and of the columns.
  std::vector<std::array<at::Tensor, 2>> read_outs;
  BilinearDecoder decoder = nullptr;

 private:
  bool drops() const { return is_training() && shape_.dropout > 0; }
  at::Tensor dropout_mask(at::IntArrayRef size);
  at::Tensor drop(const at::Tensor& x);
  /// With its ReLU, unless it is also the last.
  at::Tensor first_layer(const Inputs& inputs);
  at::Tensor project(const Inputs& inputs, const at::Tensor& pooled, int level) const;

  HgcnmdaShape shape_;
  Random dropout_random_;
  at::Generator dropout_generator_;
};
TORCH_MODULE(Hgcnmda);

}  // namespace hgcn::nn
