#pragma once

#include <cstdint>
#include <functional>
#include <limits>

namespace hgcn {

/// Threads that a new team started from this thread may use: 1 inside `parallel_for`.
/// Torch shares the same OpenMP threads; `ThreadLimit` in `ops/device.hpp` limits both.
int thread_count();
/// As above, but inside `parallel_for` it is this thread and those that are idle at the moment.
int threads_at_hand();

/// Runs `work(piece)` for each piece in [0, pieces), in any order, and rethrows the exception of
/// the lowest piece that failed. Inside a piece Torch runs on one thread, unless it is the only
/// piece, and nested calls are joined by any thread that has run out of pieces. Never derive
/// `pieces` from a count of threads if results depend on it.
/// No more than `most_at_once` pieces are under way at a time.
void parallel_for(std::int64_t pieces, const std::function<void(std::int64_t piece)>& work,
                  int most_at_once = std::numeric_limits<int>::max());

/// Cuts [0, size) into blocks of `block` items and runs `work(begin, end)` on each, as above.
void parallel_blocks(std::int64_t size, std::int64_t block,
                     const std::function<void(std::int64_t begin, std::int64_t end)>& work);

/// Runs `work` as one piece among several, so that it rounds alike on any number of threads.
void run_as_piece(const std::function<void()>& work);

}  // namespace hgcn
