#pragma once

#include "hgcn/nn/layers.hpp"

namespace hgcn::nn {

/// GCLMI's convolved features `G = (I + D^-1/2 A D^-1/2) X` (equations 5 to 7; the paper prints the
/// two factors in the other order). `links` is [rows, columns], and may be a sparse COO tensor; the
/// features are dense. The result is [rows + columns, both widths], and constant during a fit.
at::Tensor gclmi_inputs(const WeightedMatrix& links, const at::Tensor& row_features,
                        const at::Tensor& column_features);

/// The factors of `G`, from the arguments of `gclmi_inputs`. `X` is block-diagonal and the links
/// are sparse, so applying the factors to the weights in turn takes far fewer products than `G`.
struct GclmiFactors {
  GclmiFactors(const WeightedMatrix& links, at::Tensor row_profiles, at::Tensor column_profiles);

  /// `I + D^-1/2 A D^-1/2`.
  SparseMatrix filter;
  at::Tensor row_features;
  at::Tensor column_features;
};

struct GclmiShape {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  /// The two sides' feature widths together.
  std::int64_t inputs = 0;
  int width = 25;
};

/// GCLMI (Huang et al. 2019): the encoder `ReLU(G W + B)`, with one row of `B` a node (equation 8),
/// and a bilinear decoder (equation 9).
class GclmiImpl : public torch::nn::Module {
 public:
  explicit GclmiImpl(const GclmiShape& shape, Random random = Random());

  /// From `gclmi_inputs`.
  Embeddings encode(const at::Tensor& inputs) const;
  Embeddings encode(const GclmiFactors& factors) const;
  /// The reconstructed entries of the link matrix, [pairs].
  at::Tensor forward(const at::Tensor& inputs, const PairIndex& pairs);
  at::Tensor forward(const GclmiFactors& factors, const PairIndex& pairs);
  at::Tensor forward(const WeightedMatrix& links, const at::Tensor& row_features,
                     const at::Tensor& column_features, const PairIndex& pairs);

  /// [inputs, width] and [rows + columns, width].
  at::Tensor weight;
  at::Tensor bias;
  BilinearDecoder decoder = nullptr;

 private:
  Embeddings split_sides(const at::Tensor& nodes) const;

  GclmiShape shape_;
};
TORCH_MODULE(Gclmi);

}  // namespace hgcn::nn
