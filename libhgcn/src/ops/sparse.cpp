#include "hgcn/ops/sparse.hpp"

#include <limits>

#include <ATen/ops/_sparse_csr_tensor_unsafe.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/ones.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <torch/csrc/autograd/custom_function.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/parallel.hpp"
#include "hgcn/ops/tensors.hpp"
#include "ops/has_kernels.hpp"
#include "ops/kernels.hpp"

namespace hgcn {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// About 50 microseconds of work: enough to pay for handing it to a thread.
constexpr std::int64_t kMultipliesPerBlock = 1 << 20;

/// Torch would tell our users that its CSR tensors are in beta.
struct Silence : c10::WarningHandler {
  void process(const c10::Warning& /*warning*/) override {}
};

at::Tensor narrow_indices(const std::vector<std::int64_t>& offsets) {
  if (offsets.back() > std::numeric_limits<std::int32_t>::max()) {
    throw InputError("a graph has more than 2,147,483,647 entries; filter its edges");
  }
  at::Tensor result = at::empty({std::ssize(offsets)}, at::kInt);
  std::ranges::copy(offsets, result.data_ptr<std::int32_t>());
  return result;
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

struct SparseMatrix::Csr {
  Csr(const Adjacency& pattern, const at::Tensor& entry_values)
      : rows(pattern.rows()),
        columns(pattern.columns()),
        offsets(narrow_indices(pattern.offsets()).to(entry_values.device())),
        targets(at::empty({pattern.entries()}, at::kInt)),
        values(entry_values.detach().contiguous()) {
    std::ranges::copy(pattern.targets(), targets.data_ptr<Index>());
    targets = targets.to(values.device());
  }

  at::Tensor times(const at::Tensor& dense) const {
    const std::int64_t width = dense.size(1);
    if (!has_kernels(dense)) {
      Silence silence;
      const c10::WarningUtils::WarningHandlerGuard quietly(&silence);
      const at::Tensor matrix = at::_sparse_csr_tensor_unsafe(
          offsets, targets, values, {rows, columns}, values.options().layout(at::kSparseCsr));
      return matrix.mm(dense);
    }
    at::Tensor out = at::empty({rows, width}, dense.options());
    const kernels::CsrView view{offsets.const_data_ptr<std::int32_t>(),
                                targets.const_data_ptr<Index>(), values.const_data_ptr<float>()};
    const std::int64_t blocks = 1 + (values.numel() * width / kMultipliesPerBlock);
    parallel_blocks(rows, 1 + (rows / blocks), [&](std::int64_t begin, std::int64_t end) {
      kernels::sparse_rows(view, dense.const_data_ptr<float>(), width, begin, end,
                           out.data_ptr<float>());
    });
    return out;
  }

  std::int64_t rows;
  std::int64_t columns;
  at::Tensor offsets;
  at::Tensor targets;
  at::Tensor values;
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
  const at::Tensor& values = matrix.weights;
  matrix_ = std::make_shared<const Csr>(pattern, values);

  const Adjacency flipped = pattern.transposed();
  at::Tensor order = at::empty({pattern.entries()}, at::kInt);
  auto* source_of = order.data_ptr<std::int32_t>();
  std::vector<std::int64_t> next = flipped.offsets();
  for (std::int32_t entry = 0; entry < pattern.entries(); ++entry) {
    source_of[next[pattern.targets()[entry]]++] = entry;
  }
  const at::Tensor flipped_values = matrix_->values.index_select(0, order.to(values.device()));
  const bool symmetric = flipped.offsets() == pattern.offsets() &&
                         flipped.targets() == pattern.targets() &&
                         flipped_values.equal(matrix_->values);
  transpose_ = symmetric ? matrix_ : std::make_shared<const Csr>(flipped, flipped_values);
}

std::int64_t SparseMatrix::rows() const {
  return matrix_->rows;
}
std::int64_t SparseMatrix::columns() const {
  return matrix_->columns;
}
at::TensorOptions SparseMatrix::options() const {
  return matrix_->values.options();
}

at::Tensor SparseMatrix::operator*(const at::Tensor& dense) const {
  if (dense.dim() != 2 || dense.size(0) != columns() || dense.layout() != at::kStrided ||
      dense.dtype() != options().dtype() || dense.device() != options().device()) {
    throw Error(fmt::format("expected a dense {} matrix of {} rows on {}, got {} {} on {}",
                            matrix_->values.toString(), columns(), options().device().str(),
                            dense.toString(), dense.sizes().vec(), dense.device().str()));
  }
  return Product::apply(dense, this);
}

}  // namespace hgcn
