#pragma once

#include <string>
#include <vector>

#include <c10/core/Device.h>

namespace hgcn::test {

/// A Torch device that computes on the CPU but keeps CUDA's rules: an operator refuses tensors or
/// a generator of another device. It shows where tensors live, and nothing about CUDA's kernels.
c10::Device stand_in_device();

/// The operators, since the last call, for which a GPU would have had to wait for the host or the
/// host for it.
std::vector<std::string> take_transfers();

}  // namespace hgcn::test
