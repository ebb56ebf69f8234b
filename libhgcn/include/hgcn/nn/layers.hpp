#pragma once

#include <torch/nn/module.h>
#include <torch/nn/pimpl.h>

#include "hgcn/ops/sparse.hpp"
#include "hgcn/ops/tensors.hpp"

// A layer's graph is a `SparseMatrix`. A COO tensor converts to one, but converting once, outside
// the training loop, is much faster. Weights are drawn on the CPU from the given stream.
namespace hgcn::nn {

/// A [rows, columns] matrix, uniform within +-sqrt(6 / (rows + columns)) (Glorot and Bengio 2010).
at::Tensor glorot(std::int64_t rows, std::int64_t columns, Random random);

/// What the graph convolutions share: `propagate(graph, x) weight`, without bias or activation.
class SpectralConvImpl : public torch::nn::Module {
 public:
  /// [nodes, inputs] to [nodes, outputs].
  at::Tensor forward(const SparseMatrix& graph, const at::Tensor& x) const;
  /// The part without weights, [nodes, terms x inputs]. Compute it once if `x` is constant.
  virtual at::Tensor propagate(const SparseMatrix& graph, const at::Tensor& x) const = 0;
  /// `forward` of the identity matrix, which is never formed. `scale` [nodes, 1], if defined,
  /// replaces the ones on its diagonal.
  at::Tensor forward_one_hot(const SparseMatrix& graph, const at::Tensor& scale = {}) const;

  /// [terms x inputs, outputs]: one block of rows for each term of the filter.
  at::Tensor weight;

 protected:
  SpectralConvImpl(std::int64_t inputs, std::int64_t outputs, int terms, Random random);
  /// The sum over k of the filter's k-th term applied to `signals[k]`.
  virtual at::Tensor combine(const SparseMatrix& graph,
                             const std::vector<at::Tensor>& signals) const = 0;

  int terms() const { return terms_; }

 private:
  int terms_;
};

/// `A x W`, with `A` from `gcn_operator` (HGCNMDA equation 10, before its activation).
class GraphConvImpl : public SpectralConvImpl {
 public:
  GraphConvImpl(std::int64_t inputs, std::int64_t outputs, Random random = Random());
  at::Tensor propagate(const SparseMatrix& graph, const at::Tensor& x) const override;

 private:
  at::Tensor combine(const SparseMatrix& graph,
                     const std::vector<at::Tensor>& signals) const override;
};
TORCH_MODULE(GraphConv);

/// The sum of `T_k(L) x W_k` for k = 0 to `order`, with `L` from `chebyshev_operator` (HGCNMDA
/// equations 5 and 7).
class ChebyshevConvImpl : public SpectralConvImpl {
 public:
  ChebyshevConvImpl(std::int64_t inputs, std::int64_t outputs, int order, Random random = Random());
  at::Tensor propagate(const SparseMatrix& graph, const at::Tensor& x) const override;

 private:
  at::Tensor combine(const SparseMatrix& graph,
                     const std::vector<at::Tensor>& signals) const override;
};
TORCH_MODULE(ChebyshevConv);

/// `z_row M z_column'` (HGCNMDA equation 15, GCLMI equation 9).
class BilinearDecoderImpl : public torch::nn::Module {
 public:
  explicit BilinearDecoderImpl(std::int64_t width, Random random = Random());

  /// [m, width] and [n, width] to [m, n].
  at::Tensor forward(const at::Tensor& rows, const at::Tensor& columns) const;
  /// Only the given cells of that, [pairs].
  at::Tensor forward(const at::Tensor& rows, const at::Tensor& columns,
                     const PairIndex& pairs) const;

  /// [width, width].
  at::Tensor weight;
};
TORCH_MODULE(BilinearDecoder);

}  // namespace hgcn::nn
