#include "hgcn/ops/ensemble.hpp"

#include <ATen/ops/baddbmm.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/silu.h>
#include <torch/csrc/autograd/custom_function.h>

#include "hgcn/core/parallel.hpp"
#include "ops/dense_kernel.hpp"
#include "ops/has_kernels.hpp"
#include "ops/row_kernels.hpp"

namespace hgcn {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

StridedView member_view(const at::Tensor& all, std::int64_t member) {
  return {all.const_data_ptr<float>() + (member * all.stride(0)), all.size(1), all.size(2),
          all.stride(1), all.stride(2)};
}

StridedView flipped(const StridedView& view) {
  return {view.values, view.columns, view.rows, view.column_stride, view.row_stride};
}

float* member_data(const at::Tensor& all, std::int64_t member) {
  return all.data_ptr<float>() + (member * all.stride(0));
}

struct EnsembleLayer : torch::autograd::Function<EnsembleLayer> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& inputs,
                            const at::Tensor& weight, const at::Tensor& bias, bool silu,
                            bool trains) {
    const std::int64_t width = weight.size(2);
    at::Tensor out = at::empty({inputs.size(0), inputs.size(1), width}, inputs.options());
    const at::Tensor slopes = silu && trains ? at::empty(out.sizes(), out.options()) : at::Tensor();
    parallel_for(out.size(0), [&](std::int64_t member) {
      float* const own = member_data(out, member);
      multiply({.left = member_view(inputs, member),
                .right = member_data(weight, member),
                .start = member_data(bias, member),
                .out = own,
                .width = width,
                .one_start_row = true});
      if (silu) {
        apply_silu(own, out.stride(0), trains ? member_data(slopes, member) : nullptr);
      }
    });
    context->save_for_backward({inputs, weight, slopes});
    return out;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const at::Tensor& inputs = saved[0];
    const at::Tensor& weight = saved[1];
    const at::Tensor gradient =
        (saved[2].defined() ? gradients[0].mul(saved[2]) : gradients[0]).contiguous();
    const bool passes_on = context->needs_input_grad(0);
    const at::Tensor back = passes_on ? weight.transpose(1, 2).contiguous() : at::Tensor();
    const at::Tensor to_inputs =
        passes_on ? at::empty(inputs.sizes(), inputs.options()) : at::Tensor();
    const at::Tensor to_weight = at::empty(weight.sizes(), weight.options());
    parallel_for(weight.size(0), [&](std::int64_t member) {
      multiply({.left = flipped(member_view(inputs, member)),
                .right = member_data(gradient, member),
                .out = member_data(to_weight, member),
                .width = weight.size(2)});
      if (passes_on) {
        multiply({.left = member_view(gradient, member),
                  .right = member_data(back, member),
                  .out = member_data(to_inputs, member),
                  .width = weight.size(1)});
      }
    });
    return {to_inputs, to_weight, gradient.sum(1, true), at::Tensor(), at::Tensor()};
  }
};

bool fit_the_kernel(const at::Tensor& inputs, const at::Tensor& weight, const at::Tensor& bias) {
  const auto is_plain = [](const at::Tensor& all) {
    return has_kernels(all) && all.dim() == 3 && all.numel() > 0;
  };
  return is_plain(inputs) && is_plain(weight) && is_plain(bias) &&
         inputs.size(0) == weight.size(0) && inputs.size(2) == weight.size(1) &&
         bias.sizes() == at::IntArrayRef({weight.size(0), 1, weight.size(2)});
}

}  // namespace

at::Tensor ensemble_layer(const at::Tensor& inputs, const at::Tensor& weight,
                          const at::Tensor& bias, Activation activation) {
  const bool silu = activation == Activation::Silu;
  if (fit_the_kernel(inputs, weight, bias)) {
    return EnsembleLayer::apply(inputs, weight.contiguous(), bias.contiguous(), silu,
                                at::GradMode::is_enabled());
  }
  const at::Tensor sums = at::baddbmm(bias, inputs, weight);
  return silu ? at::silu(sums) : sums;
}

}  // namespace hgcn
