#pragma once

#include <ATen/core/Tensor.h>

namespace hgcn {

enum class Activation { None, Silu };

/// One layer of several small networks side by side: `activation(inputs x weight + bias)`, which is
/// [members, rows, outputs] and differentiable in all three. `inputs` is [members, rows, width],
/// and may be expanded from one matrix; `weight` is [members, width, outputs] and `bias`
/// [members, 1, outputs]. On the CPU in float32, it does not depend on the thread count.
at::Tensor ensemble_layer(const at::Tensor& inputs, const at::Tensor& weight,
                          const at::Tensor& bias, Activation activation);

}  // namespace hgcn
