#include "hgcn/ops/device.hpp"

#include <ATen/Parallel.h>
#include <fmt/format.h>
#include <torch/cuda.h>
#include <torch/version.h>

#include "core/thread_hook.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"

// Null unless Torch uses MKL. It returns the earlier limit of the calling thread.
extern "C" [[gnu::weak]] int MKL_Set_Num_Threads_Local(int threads);

namespace hgcn {
namespace {

/// Once a thread count has been set, Torch forbids MKL to use fewer. Inside a parallel region MKL
/// then divides its work among threads that it does not get, and returns wrong results.
void run_with_serial_mkl(const std::function<void()>& share) {
  at::get_num_threads();  // Torch sets a thread's limit at its first call, which must be over.
  const int previous = MKL_Set_Num_Threads_Local(1);
  share();
  MKL_Set_Num_Threads_Local(previous);
}

[[gnu::constructor]] void guard_mkl() {
  if (MKL_Set_Num_Threads_Local != nullptr) {
    set_thread_hook(run_with_serial_mkl);
  }
}

}  // namespace

c10::Device resolve_device(const std::string& name) {
  if (name == "cpu" || (name == "auto" && !torch::cuda::is_available())) {
    return c10::kCPU;
  }
  constexpr std::string_view kPrefix = "cuda:";
  std::int64_t index = name == "auto" || name == "cuda" ? 0 : -1;
  if (name.starts_with(kPrefix)) {
    index = parse_integer(name.substr(kPrefix.size())).value_or(-1);
  }
  if (index < 0) {
    throw InputError(fmt::format("device: expected auto, cpu, cuda or cuda:N, got '{}'", name));
  }
  if (const auto count = static_cast<unsigned char>(torch::cuda::device_count()); index >= count) {
    throw InputError(
        fmt::format("device: '{}' was asked for, but Torch {} finds {} CUDA GPUs; use 'cpu', or a "
                    "CUDA build of "
                    "Torch on a machine with that GPU",
                    name, torch_version(), count));
  }
  return {c10::kCUDA, static_cast<c10::DeviceIndex>(index)};
}

std::string torch_version() {
  return TORCH_VERSION;
}

ThreadLimit::ThreadLimit(int threads) : previous_(at::get_num_threads()) {
  if (threads > 0 && threads != previous_) {
    at::set_num_threads(threads);
  }
}

ThreadLimit::~ThreadLimit() {
  if (at::get_num_threads() != previous_) {
    at::set_num_threads(previous_);
  }
}

}  // namespace hgcn
