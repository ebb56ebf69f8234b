#pragma once

#include <cstdint>
#include <functional>

namespace hgcn {

/// Threads that parallel work started from this thread may use: 1 inside `parallel_for`.
/// Torch shares the same OpenMP threads; `ThreadLimit` in `ops/device.hpp` limits both.
int thread_count();

/// Runs `work(piece)` for each piece in [0, pieces), in any order, and rethrows the exception of
/// the lowest piece that failed. Inside a piece, nested calls and Torch run on one thread, unless
/// it is the only piece. Never derive `pieces` from `thread_count()` if results depend on it.
void parallel_for(std::int64_t pieces, const std::function<void(std::int64_t piece)>& work);

/// Cuts [0, size) into blocks of `block` items and runs `work(begin, end)` on each, as above.
void parallel_blocks(std::int64_t size, std::int64_t block,
                     const std::function<void(std::int64_t begin, std::int64_t end)>& work);

}  // namespace hgcn
