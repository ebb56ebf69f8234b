#pragma once

#include <ATen/core/Tensor.h>

namespace hgcn {

/// Whether our own kernels serve this tensor. Everything else goes through Torch's operators, so
/// tests in float64 on the CPU run the code that a GPU runs.
inline bool has_kernels(const at::Tensor& tensor) {
  return tensor.is_cpu() && tensor.scalar_type() == at::kFloat;
}

}  // namespace hgcn
