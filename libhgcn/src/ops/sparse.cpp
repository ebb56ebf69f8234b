#include "hgcn/ops/sparse.hpp"

#include <limits>

#include <ATen/ops/_sparse_csr_tensor_unsafe.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/ones.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <torch/csrc/autograd/custom_function.h>

#include "data/grouping.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/ops/tensors.hpp"
#include "hgcn/ops/tiled_matrix.hpp"
#include "ops/has_kernels.hpp"

namespace hgcn {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

template <class Integer>
at::Tensor to_int32(const std::vector<Integer>& values, at::Device device) {
  const at::Tensor result = at::empty({std::ssize(values)}, at::kInt);
  std::ranges::copy(values, result.data_ptr<std::int32_t>());
  return result.to(device);
}

WeightedMatrix from_tensor(const at::Tensor& sparse) {
  if (sparse.dim() != 2 || (sparse.layout() != at::kSparse && sparse.layout() != at::kSparseCsr)) {
    throw Error(fmt::format("expected a sparse COO or CSR matrix, got {} {}", sparse.toString(),
                            sparse.sizes().vec()));
  }
  const at::Tensor entries = sparse.detach().to_sparse().coalesce();
  const std::vector<Pair> pairs = to_pairs({entries.indices()[0], entries.indices()[1]});
  if (!all_within(pairs, sparse.size(0), sparse.size(1))) {
    throw Error("a sparse matrix has an entry outside its shape");
  }
  return {Adjacency(pairs, sparse.size(0), sparse.size(1)), entries.values()};
}

}  // namespace

/// One direction of the matrix: tiled for our kernel, or else a CSR tensor for Torch's.
struct SparseMatrix::Layout {
  Layout(const Adjacency& pattern, const at::Tensor& values)
      : rows(pattern.rows()), columns(pattern.columns()), options(values.options()) {
    if (has_kernels(values)) {
      tiled = TiledMatrix(pattern, std::span(values.const_data_ptr<float>(), values.numel()));
    } else {
      // Torch would tell the user, on stderr, that its CSR tensors are in beta.
      struct : c10::WarningHandler {
        void process(const c10::Warning& /*warning*/) override {}
      } silent;
      const c10::WarningUtils::WarningHandlerGuard guard(&silent);
      csr = at::_sparse_csr_tensor_unsafe(to_int32(pattern.offsets(), values.device()),
                                          to_int32(pattern.targets(), values.device()), values,
                                          {rows, columns}, options.layout(at::kSparseCsr));
    }
  }

  at::Tensor times(const at::Tensor& dense) const {
    if (csr.defined()) {
      return csr.mm(dense);
    }
    at::Tensor out = at::empty({rows, dense.size(1)}, options);
    tiled.multiply(dense.const_data_ptr<float>(), dense.size(1), out.data_ptr<float>());
    return out;
  }

  std::int64_t rows;
  std::int64_t columns;
  at::TensorOptions options;
  TiledMatrix tiled;
  at::Tensor csr;
};

struct SparseMatrix::Product : torch::autograd::Function<Product> {
  struct Saved : torch::CustomClassHolder {
    explicit Saved(SparseMatrix kept) : matrix(std::move(kept)) {}
    SparseMatrix matrix;
  };

  static at::Tensor forward(AutogradContext* context, const at::Tensor& dense,
                            const SparseMatrix* matrix) {
    context->saved_data["transpose"] =
        c10::IValue::make_capsule(c10::make_intrusive<Saved>(matrix->transposed()));
    return matrix->matrix_->times(dense.contiguous());
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const auto saved = context->saved_data["transpose"].toCapsule();
    return {static_cast<const Saved&>(*saved).matrix * gradients[0], at::Tensor()};
  }
};

WeightedMatrix::WeightedMatrix(Adjacency entries, at::Tensor values)
    : pattern(std::move(entries)), weights(std::move(values)) {
  if (weights.dim() != 1 || weights.size(0) != pattern.entries()) {
    throw Error(
        fmt::format("expected {} values, got {}", pattern.entries(), weights.sizes().vec()));
  }
}

WeightedMatrix::WeightedMatrix(const Adjacency& entries, at::Device device)
    : WeightedMatrix(entries, at::ones({entries.entries()}, at::dtype(at::kFloat).device(device))) {
}

WeightedMatrix::WeightedMatrix(const at::Tensor& sparse) : WeightedMatrix(from_tensor(sparse)) {}

SparseMatrix::SparseMatrix(const at::Tensor& sparse) : SparseMatrix(WeightedMatrix(sparse)) {}

SparseMatrix::SparseMatrix(const Adjacency& pattern, const at::Tensor& values)
    : SparseMatrix(WeightedMatrix(pattern, values)) {}

SparseMatrix::SparseMatrix(const Adjacency& pattern, at::Device device)
    : SparseMatrix(WeightedMatrix(pattern, device)) {}

SparseMatrix::SparseMatrix(const WeightedMatrix& matrix) {
  const Adjacency& pattern = matrix.pattern;
  if (pattern.entries() > std::numeric_limits<std::int32_t>::max()) {
    throw InputError("a graph has more than 2,147,483,647 entries; filter its edges");
  }
  const at::Tensor values = matrix.weights.detach().contiguous();
  matrix_ = std::make_shared<const Layout>(pattern, values);

  const at::Tensor on_host = values.cpu();
  if (pattern.is_symmetric(
          {static_cast<const std::byte*>(on_host.const_data_ptr()), on_host.nbytes()})) {
    transpose_ = matrix_;
    return;
  }
  const Lists order = group_by_key(pattern.columns(), pattern.entries(),
                                   [&](std::int64_t begin, std::int64_t end, const auto& entry) {
                                     for (std::int64_t at = begin; at < end; ++at) {
                                       entry(pattern.targets()[at], static_cast<Index>(at));
                                     }
                                   });
  transpose_ = std::make_shared<const Layout>(
      pattern.transposed(), values.index_select(0, to_int32(order.values, values.device())));
}

std::int64_t SparseMatrix::rows() const {
  return matrix_->rows;
}
std::int64_t SparseMatrix::columns() const {
  return matrix_->columns;
}
at::TensorOptions SparseMatrix::options() const {
  return matrix_->options;
}

at::Tensor SparseMatrix::operator*(const at::Tensor& dense) const {
  if (dense.dim() != 2 || dense.size(0) != columns() || dense.layout() != at::kStrided ||
      dense.dtype() != options().dtype() || dense.device() != options().device()) {
    throw Error(fmt::format("expected a dense {} matrix of {} rows on {}, got {} {} on {}",
                            c10::toString(options().dtype().toScalarType()), columns(),
                            options().device().str(), dense.toString(), dense.sizes().vec(),
                            dense.device().str()));
  }
  return Product::apply(dense, this);
}

}  // namespace hgcn
