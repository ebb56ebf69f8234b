#pragma once

#include <ATen/core/Tensor.h>

namespace hgcn {

/// What `dense_product` does to the product while it is still in registers.
struct Epilogue {
  /// Added to the product, whose shape it has, if it is defined.
  at::Tensor bias;
  /// Whether a ReLU follows.
  bool rectify = false;
};

/// `left [m, k] x right [k, n]`, differentiable in both and in the bias. For float32 on the CPU it
/// is tuned for a narrow result, which BLAS serves poorly, and does not depend on the thread count.
/// Anything else goes to Torch's own product, which also reports shapes that do not fit.
at::Tensor dense_product(const at::Tensor& left, const at::Tensor& right,
                         const Epilogue& epilogue = {});

}  // namespace hgcn
