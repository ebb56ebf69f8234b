#include "hgcn/core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include <omp.h>

#include "core/thread_hook.hpp"

namespace hgcn {
namespace {

constinit ThreadHook thread_hook = [](const std::function<void()>& share) { share(); };

}  // namespace

void set_thread_hook(ThreadHook hook) {
  thread_hook = hook;
}

int thread_count() {
  return omp_in_parallel() != 0 ? 1 : omp_get_max_threads();
}

void parallel_for(std::int64_t pieces, const std::function<void(std::int64_t)>& work) {
  if (pieces == 1 || thread_count() == 1) {
    for (std::int64_t piece = 0; piece < pieces; ++piece) {
      work(piece);
    }
    return;
  }
  std::atomic<std::int64_t> next = 0;
  std::atomic<std::int64_t> first_failed = pieces;
  std::exception_ptr failure;
  std::mutex failure_mutex;
  const std::function<void()> take_pieces = [&] {
    for (std::int64_t piece = next++; piece < first_failed; piece = next++) {
      try {
        work(piece);
      } catch (...) {
        const std::scoped_lock lock(failure_mutex);
        if (piece < first_failed) {
          first_failed = piece;
          failure = std::current_exception();
        }
      }
    }
  };
#pragma omp parallel
  thread_hook(take_pieces);
  if (failure) {
    std::rethrow_exception(failure);
  }
}

void parallel_blocks(std::int64_t size, std::int64_t block,
                     const std::function<void(std::int64_t, std::int64_t)>& work) {
  parallel_for((size + block - 1) / block, [&](std::int64_t piece) {
    work(piece * block, std::min(size, (piece + 1) * block));
  });
}

}  // namespace hgcn
