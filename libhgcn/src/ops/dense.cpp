#include "hgcn/ops/dense.hpp"

#include <algorithm>

#include <ATen/ops/empty.h>
#include <ATen/ops/threshold_backward.h>
#include <torch/csrc/autograd/custom_function.h>

#include "hgcn/core/parallel.hpp"
#include "ops/dense_kernel.hpp"
#include "ops/has_kernels.hpp"

namespace hgcn {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

// A multiple of the kernel's tile.
constexpr std::int64_t kBlockRows = 192;
// About 40 microseconds of work: enough to pay for handing it to a thread.
constexpr std::int64_t kMultipliesPerPiece = 1 << 21;
// A weight's gradient has few rows but very long sums, so those are shared out instead.
constexpr std::int64_t kTermsPerPiece = 1152;

StridedView strided(const at::Tensor& matrix) {
  return {matrix.const_data_ptr<float>(), matrix.size(0), matrix.size(1), matrix.stride(0),
          matrix.stride(1)};
}

void multiply_by_rows(const DenseProduct& whole) {
  const std::int64_t blocks =
      1 + (kMultipliesPerPiece / (kBlockRows * whole.left.columns * whole.width));
  parallel_blocks(whole.left.rows, blocks * kBlockRows, [&](std::int64_t begin, std::int64_t end) {
    DenseProduct part = whole;
    part.left.values = whole.left.at(begin, 0);
    part.left.rows = end - begin;
    part.start = whole.start == nullptr ? nullptr : whole.start + (begin * whole.width);
    part.out += begin * whole.width;
    multiply(part);
  });
}

void multiply_by_terms(const DenseProduct& whole) {
  const std::int64_t cells = whole.left.rows * whole.width;
  const std::int64_t pieces = (whole.left.columns + kTermsPerPiece - 1) / kTermsPerPiece;
  const at::Tensor storage = at::empty({pieces, cells}, at::kFloat);
  auto* partial = storage.data_ptr<float>();
  parallel_blocks(whole.left.columns, kTermsPerPiece, [&](std::int64_t begin, std::int64_t end) {
    DenseProduct part = whole;
    part.left.values = whole.left.at(0, begin);
    part.left.columns = end - begin;
    part.right += begin * whole.width;
    part.out = partial + (begin / kTermsPerPiece * cells);
    multiply(part);
  });
  std::copy_n(partial, cells, whole.out);
  for (std::int64_t piece = 1; piece < pieces; ++piece) {
    std::transform(whole.out, whole.out + cells, partial + (piece * cells), whole.out, std::plus());
  }
}

at::Tensor times(const at::Tensor& left, const at::Tensor& right, const Epilogue& epilogue = {}) {
  const at::Tensor factor = right.contiguous();
  const at::Tensor bias = epilogue.bias.defined() ? epilogue.bias.contiguous() : at::Tensor();
  at::Tensor out = at::empty({left.size(0), right.size(1)}, left.options());
  const DenseProduct product = {strided(left),
                                factor.const_data_ptr<float>(),
                                bias.defined() ? bias.const_data_ptr<float>() : nullptr,
                                out.data_ptr<float>(),
                                right.size(1),
                                epilogue.rectify};
  const bool long_sums = left.size(0) < kTermsPerPiece && left.size(1) > kTermsPerPiece;
  if (long_sums && !bias.defined() && !epilogue.rectify) {
    multiply_by_terms(product);
  } else {
    multiply_by_rows(product);
  }
  return out;
}

struct Product : torch::autograd::Function<Product> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& left,
                            const at::Tensor& right, const std::optional<at::Tensor>& bias,
                            bool rectify) {
    at::Tensor out = times(left, right, {bias.value_or(at::Tensor()), rectify});
    context->save_for_backward({left, right, rectify ? out : at::Tensor()});
    context->saved_data["bias"] = bias.has_value();
    return out;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const at::Tensor gradient =
        saved[2].defined() ? at::threshold_backward(gradients[0], saved[2], 0) : gradients[0];
    return {context->needs_input_grad(0) ? times(gradient, saved[1].t()) : at::Tensor(),
            context->needs_input_grad(1) ? times(saved[0].t(), gradient) : at::Tensor(),
            context->saved_data["bias"].toBool() ? gradient : at::Tensor(), at::Tensor()};
  }
};

bool is_plain_matrix(const at::Tensor& tensor) {
  return has_kernels(tensor) && tensor.layout() == at::kStrided && tensor.dim() == 2 &&
         tensor.numel() > 0;
}

}  // namespace

at::Tensor dense_product(const at::Tensor& left, const at::Tensor& right,
                         const Epilogue& epilogue) {
  const at::Tensor& bias = epilogue.bias;
  if (is_plain_matrix(left) && is_plain_matrix(right) && left.size(1) == right.size(0) &&
      (!bias.defined() ||
       (is_plain_matrix(bias) && bias.size(0) == left.size(0) && bias.size(1) == right.size(1)))) {
    return Product::apply(left, right, bias.defined() ? std::optional(bias) : std::nullopt,
                          epilogue.rectify);
  }
  const at::Tensor product = bias.defined() ? bias.addmm(left, right) : left.mm(right);
  return epilogue.rectify ? product.relu_() : product;
}

}  // namespace hgcn
