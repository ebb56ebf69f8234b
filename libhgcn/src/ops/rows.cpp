#include "hgcn/ops/rows.hpp"

#include <span>

#include <ATen/ops/empty.h>
#include <ATen/ops/zeros_like.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <torch/csrc/autograd/custom_function.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/parallel.hpp"
#include "ops/has_kernels.hpp"
#include "ops/row_kernels.hpp"

namespace hgcn {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// From contiguous {left, right, rows, columns}.
RowPairs view_of(const variable_list& inputs) {
  return {inputs[0].const_data_ptr<float>(),
          inputs[1].const_data_ptr<float>(),
          inputs[0].size(1),
          inputs[2].const_data_ptr<std::int64_t>(),
          inputs[3].const_data_ptr<std::int64_t>(),
          inputs[2].size(0)};
}

struct PairDots : torch::autograd::Function<PairDots> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& left,
                            const at::Tensor& right, const at::Tensor& rows,
                            const at::Tensor& columns) {
    const variable_list inputs = {left, right, rows, columns};
    context->save_for_backward(inputs);
    at::Tensor out = at::empty({rows.size(0)}, left.options());
    write_pair_dots(view_of(inputs), out.data_ptr<float>());
    return out;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list inputs = context->get_saved_variables();
    const at::Tensor gradient = gradients[0].contiguous();
    const at::Tensor left = at::zeros_like(inputs[0]);
    const at::Tensor right = at::zeros_like(inputs[1]);
    add_pair_gradients(view_of(inputs), gradient.const_data_ptr<float>(), left.data_ptr<float>(),
                       right.data_ptr<float>());
    return {left, right, at::Tensor(), at::Tensor()};
  }
};

struct UnitRows : torch::autograd::Function<UnitRows> {
  static RowsView rows_of(const at::Tensor& matrix) {
    return {matrix.const_data_ptr<float>(), matrix.size(0), matrix.size(1)};
  }

  static at::Tensor forward(AutogradContext* context, const at::Tensor& matrix) {
    context->save_for_backward({matrix});
    at::Tensor out = at::empty(matrix.sizes(), matrix.options());
    write_unit_rows(rows_of(matrix), out.data_ptr<float>());
    return out;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const at::Tensor matrix = context->get_saved_variables()[0];
    const at::Tensor gradient = gradients[0].contiguous();
    const at::Tensor out = at::empty(matrix.sizes(), matrix.options());
    write_unit_row_gradients(rows_of(matrix), gradient.const_data_ptr<float>(),
                             out.data_ptr<float>());
    return {out};
  }
};

at::Tensor checked_index(const at::Tensor& index, std::int64_t size) {
  at::Tensor checked = index.to(at::kCPU, at::kLong).contiguous();
  const std::span values(checked.const_data_ptr<std::int64_t>(), checked.numel());
  // The sign bit is set by any value out of range. Unlike a search, this is vectorised.
  std::int64_t signs = 0;
  for (const std::int64_t value : values) {
    signs |= value | (size - 1 - value);
  }
  if (signs < 0) {
    throw Error(fmt::format("a pair names a row outside 0 to {}", size - 1));
  }
  return checked;
}

void check_shapes(const at::Tensor& left, const at::Tensor& right, const PairIndex& pairs) {
  if (left.dim() != 2 || right.dim() != 2 || left.size(1) != right.size(1) ||
      pairs.rows.dim() != 1 || pairs.rows.sizes() != pairs.columns.sizes()) {
    throw Error(fmt::format(
        "expected two matrices of one width and two indices of one length, got {}, {}, {} and {}",
        left.sizes().vec(), right.sizes().vec(), pairs.rows.sizes().vec(),
        pairs.columns.sizes().vec()));
  }
}

}  // namespace

at::Tensor pair_products(const at::Tensor& left, const at::Tensor& right, const PairIndex& pairs) {
  check_shapes(left, right, pairs);
  if (!has_kernels(left) || !has_kernels(right) || left.requires_grad() || right.requires_grad()) {
    const PairIndex index = pairs.to(left.device());
    return left.index_select(0, index.rows).mul(right.index_select(0, index.columns));
  }
  constexpr std::int64_t kPairsPerPiece = 512;
  const variable_list inputs = {left.contiguous(), right.contiguous(),
                                checked_index(pairs.rows, left.size(0)),
                                checked_index(pairs.columns, right.size(0))};
  at::Tensor out = at::empty({pairs.size(), left.size(1)}, left.options());
  parallel_blocks(pairs.size(), kPairsPerPiece, [&](std::int64_t begin, std::int64_t end) {
    RowPairs part = view_of(inputs);
    part.left_rows += begin;
    part.right_rows += begin;
    part.count = end - begin;
    write_pair_products(part, out.data_ptr<float>() + (begin * part.width));
  });
  return out;
}

at::Tensor pair_dots(const at::Tensor& left, const at::Tensor& right, const PairIndex& pairs) {
  if (!has_kernels(left) || !has_kernels(right)) {
    return pair_products(left, right, pairs).sum(1);
  }
  check_shapes(left, right, pairs);
  return PairDots::apply(left.contiguous(), right.contiguous(),
                         checked_index(pairs.rows, left.size(0)),
                         checked_index(pairs.columns, right.size(0)));
}

at::Tensor unit_rows(const at::Tensor& matrix) {
  if (has_kernels(matrix) && matrix.dim() == 2) {
    return UnitRows::apply(matrix.contiguous());
  }
  return matrix.mul(matrix.square().sum(1, true).clamp_min(kSmallestSquare).rsqrt());
}

}  // namespace hgcn
