#include "hgcn/core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include <ATen/Parallel.h>
#include <omp.h>

// Null unless Torch uses MKL. It returns the earlier limit of the calling thread.
extern "C" [[gnu::weak]] int MKL_Set_Num_Threads_Local(int threads);

namespace hgcn {
namespace {

/// Once a thread count has been set, Torch forbids MKL to use fewer. Inside a parallel region MKL
/// then divides its work among threads that it does not get, and returns wrong results.
class SerialMkl {
 public:
  SerialMkl() {
    if (MKL_Set_Num_Threads_Local != nullptr) {
      at::get_num_threads();  // Torch sets a thread's limit at its first call, which must be over.
      previous_ = MKL_Set_Num_Threads_Local(1);
    }
  }
  SerialMkl(const SerialMkl&) = delete;
  SerialMkl& operator=(const SerialMkl&) = delete;
  ~SerialMkl() {
    if (MKL_Set_Num_Threads_Local != nullptr) {
      MKL_Set_Num_Threads_Local(previous_);
    }
  }

 private:
  int previous_ = 0;
};

}  // namespace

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
#pragma omp parallel
  for (std::int64_t piece = next++; piece < first_failed; piece = next++) {
    try {
      const SerialMkl serial;
      work(piece);
    } catch (...) {
      const std::scoped_lock lock(failure_mutex);
      if (piece < first_failed) {
        first_failed = piece;
        failure = std::current_exception();
      }
    }
  }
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
