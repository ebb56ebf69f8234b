#include "hgcn/nn/layers.hpp"

#include <cmath>

#include "hgcn/ops/dense.hpp"
#include "hgcn/ops/rows.hpp"

namespace hgcn::nn {

at::Tensor glorot(std::int64_t rows, std::int64_t columns, Random random) {
  const double bound = std::sqrt(6.0 / static_cast<double>(rows + columns));
  return at::empty({rows, columns}, at::kFloat).uniform_(-bound, bound, make_generator(random));
}

SpectralConvImpl::SpectralConvImpl(std::int64_t inputs, std::int64_t outputs, int terms,
                                   Random random)
    : terms_(terms) {
  std::vector<at::Tensor> blocks;
  blocks.reserve(terms);
  for (int term = 0; term < terms; ++term) {
    blocks.push_back(glorot(inputs, outputs, random.split(term)));
  }
  weight = register_parameter("weight", at::cat(blocks));
}

at::Tensor SpectralConvImpl::forward(const SparseMatrix& graph, const at::Tensor& x) const {
  // The sparse products cost in proportion to width, so they go on the narrower side of the
  // weights.
  if (x.size(1) <= weight.size(1)) {
    return dense_product(propagate(graph, x), weight);
  }
  std::vector<at::Tensor> signals;
  for (const at::Tensor& block : weight.chunk(terms_)) {
    signals.push_back(dense_product(x, block));
  }
  return combine(graph, signals);
}

at::Tensor SpectralConvImpl::forward_one_hot(const SparseMatrix& graph,
                                             const at::Tensor& scale) const {
  std::vector<at::Tensor> signals = terms_ == 1 ? std::vector{weight} : weight.chunk(terms_);
  if (scale.defined()) {
    for (at::Tensor& signal : signals) {
      signal = signal * scale;
    }
  }
  return combine(graph, signals);
}

GraphConvImpl::GraphConvImpl(std::int64_t inputs, std::int64_t outputs, Random random)
    : SpectralConvImpl(inputs, outputs, 1, random) {}

at::Tensor GraphConvImpl::propagate(const SparseMatrix& graph, const at::Tensor& x) const {
  return graph * x;
}

at::Tensor GraphConvImpl::combine(const SparseMatrix& graph,
                                  const std::vector<at::Tensor>& signals) const {
  return graph * signals.front();
}

ChebyshevConvImpl::ChebyshevConvImpl(std::int64_t inputs, std::int64_t outputs, int order,
                                     Random random)
    : SpectralConvImpl(inputs, outputs, order + 1, random) {}

at::Tensor ChebyshevConvImpl::propagate(const SparseMatrix& graph, const at::Tensor& x) const {
  std::vector<at::Tensor> basis = {x};
  for (int k = 1; k < terms(); ++k) {
    const at::Tensor step = graph * basis[k - 1];
    basis.push_back(k == 1 ? step : 2 * step - basis[k - 2]);
  }
  return at::cat(basis, 1);
}

// Clenshaw's recurrence: one sparse product a term, although each term has its own signal.
at::Tensor ChebyshevConvImpl::combine(const SparseMatrix& graph,
                                      const std::vector<at::Tensor>& signals) const {
  at::Tensor next = signals.back();
  at::Tensor after_next;
  for (int k = terms() - 2; k >= 0; --k) {
    at::Tensor sum = signals[k].add(graph * next, k == 0 ? 1 : 2);
    if (after_next.defined()) {
      sum = sum - after_next;
    }
    after_next = std::exchange(next, sum);
  }
  return next;
}

BilinearDecoderImpl::BilinearDecoderImpl(std::int64_t width, Random random)
    : weight(register_parameter("weight", glorot(width, width, random))) {}

at::Tensor BilinearDecoderImpl::forward(const at::Tensor& rows, const at::Tensor& columns) const {
  return dense_product(dense_product(rows, weight), columns.t());
}

at::Tensor BilinearDecoderImpl::forward(const at::Tensor& rows, const at::Tensor& columns,
                                        const PairIndex& pairs) const {
  return rows.size(0) <= columns.size(0)
             ? pair_dots(dense_product(rows, weight), columns, pairs)
             : pair_dots(rows, dense_product(columns, weight.t()), pairs);
}

}  // namespace hgcn::nn
