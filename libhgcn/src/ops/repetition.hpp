#pragma once

#include <functional>
#include <vector>

#include <ATen/core/Generator.h>

namespace hgcn {

/// One piece of device work, to be done many times over.
struct Repetition {
  c10::Device device;
  int times = 0;
  /// Must launch the same operators on the same shapes each time, and read nothing back.
  std::function<void()> work;
  /// Every generator that `work` draws from.
  std::vector<at::Generator> generators;
  /// Runs on the host after each time, and may throw.
  std::function<void()> after;
};

/// Whether hgcn was built with CUDA graphs.
bool can_replay();

/// On a GPU, records the work once as a CUDA graph and replays it on a stream of its own, so that
/// launches cost almost nothing and calls from several threads overlap. Does nothing on other
/// devices, or unless `can_replay()`.
void replay(const Repetition& repetition);

/// The one entry of the library `hgcn_cuda`.
extern "C" void hgcn_replay_on_cuda(const Repetition& repetition);

}  // namespace hgcn
