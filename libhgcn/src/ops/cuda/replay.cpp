#include <algorithm>
#include <memory>
#include <mutex>
#include <utility>

#include <ATen/cuda/CUDAGraph.h>
#include <c10/core/AutogradState.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/util/ScopeExit.h>

#include "ops/repetition.hpp"

namespace hgcn {
namespace {

/// A stream, and the graph that last ran on it. That graph is kept for the sake of its memory,
/// which the next one takes over: Torch cannot free a dead graph's memory while it records another.
struct Lane {
  c10::cuda::CUDAStream stream;
  std::unique_ptr<at::cuda::CUDAGraph> graph;
  /// The one before, until the replays are over: its end may free the stream's cuBLAS workspace.
  std::unique_ptr<at::cuda::CUDAGraph> retired;
};

struct Lanes {
  /// Also held while recording, since every graph registers with Torch's default generator.
  std::mutex mutex;
  std::vector<Lane> idle;
};

/// Never destroyed, because CUDA may shut down first.
Lanes& lanes() {
  static Lanes& all = *new Lanes;
  return all;
}

Lane take_lane(c10::DeviceIndex device) {
  const std::scoped_lock lock(lanes().mutex);
  std::vector<Lane>& idle = lanes().idle;
  const auto found =
      std::ranges::find(idle, device, [](const Lane& lane) { return lane.stream.device_index(); });
  if (found == idle.end()) {
    // A stream of Torch's pool might be shared, and another's work would then be recorded too.
    const c10::cuda::CUDAGuard guard(device);
    cudaStream_t stream = nullptr;
    C10_CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return {c10::cuda::getStreamFromExternal(stream, device)};
  }
  Lane lane = std::move(*found);
  idle.erase(found);
  return lane;
}

void give_back(Lane lane) {
  const std::scoped_lock lock(lanes().mutex);
  lane.retired.reset();
  lanes().idle.push_back(std::move(lane));
}

/// Later releases of Torch notice generators by themselves.
template <class Graph>
void announce(Graph& graph, const at::Generator& generator) {
  if constexpr (requires { graph.register_generator_state(generator); }) {
    graph.register_generator_state(generator);
  }
}

void record(const Repetition& repetition, Lane& lane) {
  const std::scoped_lock lock(lanes().mutex);
  auto graph = std::make_unique<at::cuda::CUDAGraph>();
  for (const at::Generator& generator : repetition.generators) {
    announce(*graph, generator);
  }
  graph->capture_begin(lane.graph ? lane.graph->pool() : at::cuda::graph_pool_handle(),
                       cudaStreamCaptureModeThreadLocal);
  try {
    repetition.work();
  } catch (...) {
    graph->capture_end();
    throw;
  }
  graph->capture_end();
  lane.retired = std::exchange(lane.graph, std::move(graph));
}

}  // namespace

void hgcn_replay_on_cuda(const Repetition& repetition) {
  // The host may not run so far ahead that progress misleads and Ctrl-C has to wait.
  constexpr int kMostQueued = 32;
  const c10::DeviceIndex device = repetition.device.index();
  c10::cuda::getCurrentCUDAStream(device).synchronize();
  Lane lane = take_lane(device);
  const c10::cuda::CUDAStreamGuard guard(lane.stream);

  // Otherwise one thread of Torch's would launch the backward passes of all lanes.
  c10::AutogradState& autograd = c10::AutogradState::get_tls_state();
  const auto finish = c10::make_scope_exit([&, before = autograd] {
    autograd = before;
    cudaStreamSynchronize(lane.stream);
    give_back(std::move(lane));
  });
  autograd.set_multithreading_enabled(false);

  // The first time also sets up cuBLAS and cuSPARSE, which cannot be recorded.
  repetition.work();
  repetition.after();
  record(repetition, lane);
  for (int time = 1; time < repetition.times; ++time) {
    lane.graph->replay();
    if (time % kMostQueued == 0) {
      lane.stream.synchronize();
    }
    repetition.after();
  }
}

}  // namespace hgcn
