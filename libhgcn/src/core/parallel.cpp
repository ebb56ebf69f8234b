#include "hgcn/core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <utility>

#include <omp.h>

#include "core/thread_hook.hpp"

namespace hgcn {
namespace {

constinit ThreadHook thread_hook = [](const std::function<void()>& share) { share(); };

/// How many threads of this thread's team have run out of pieces; null outside a team. They wait at
/// the team's barrier, where OpenMP hands them any task that is made.
constinit thread_local std::atomic<int>* idle_in_team = nullptr;

/// The pieces of one loop, which any number of threads take in turn.
class Loop {
 public:
  Loop(std::int64_t pieces, const std::function<void(std::int64_t)>& work, int most_at_once)
      : work_(work), first_failed_(pieces), seats_(most_at_once) {}

  /// Takes pieces until none is left, and calls on idle threads to do the same.
  void run(std::atomic<int>* idle) {
    if (seats_-- <= 0) {
      return;
    }
    std::atomic<int>* const outer = std::exchange(idle_in_team, idle);
    for (std::int64_t piece = next_++; piece < first_failed_; piece = next_++) {
      for (std::int64_t wanted = std::min<std::int64_t>(first_failed_ - next_, seats_);
           wanted > 0 && claim(*idle); --wanted) {
#pragma omp task firstprivate(idle)
        {
          thread_hook([&] { run(idle); });
          ++*idle;
        }
      }
      attempt(piece);
    }
    idle_in_team = outer;
  }

  void rethrow() const {
    if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  static bool claim(std::atomic<int>& idle) {
    int count = idle.load(std::memory_order_relaxed);
    return count > 0 && idle.compare_exchange_strong(count, count - 1);
  }

  void attempt(std::int64_t piece) {
    try {
      work_(piece);
    } catch (...) {
      const std::scoped_lock lock(failure_mutex_);
      if (piece < first_failed_) {
        first_failed_ = piece;
        failure_ = std::current_exception();
      }
    }
  }

  const std::function<void(std::int64_t)>& work_;
  std::atomic<std::int64_t> next_ = 0;
  std::atomic<std::int64_t> first_failed_;
  /// How many more threads may join.
  std::atomic<int> seats_;
  std::exception_ptr failure_;
  std::mutex failure_mutex_;
};

void run_in_new_team(Loop& loop) {
  std::atomic<int> idle = 0;
#pragma omp parallel
  {
    thread_hook([&] { loop.run(&idle); });
    ++idle;
  }
}

}  // namespace

void set_thread_hook(ThreadHook hook) {
  thread_hook = hook;
}

int thread_count() {
  return omp_in_parallel() != 0 ? 1 : omp_get_max_threads();
}

int threads_at_hand() {
  return idle_in_team != nullptr ? 1 + *idle_in_team : thread_count();
}

void parallel_for(std::int64_t pieces, const std::function<void(std::int64_t)>& work,
                  int most_at_once) {
  if (pieces == 1 || (idle_in_team == nullptr && thread_count() == 1)) {
    for (std::int64_t piece = 0; piece < pieces; ++piece) {
      work(piece);
    }
    return;
  }
  Loop loop(pieces, work, std::max(1, most_at_once));
  if (idle_in_team == nullptr) {
    run_in_new_team(loop);
  } else {
#pragma omp taskgroup
    loop.run(idle_in_team);
  }
  loop.rethrow();
}

void parallel_blocks(std::int64_t size, std::int64_t block,
                     const std::function<void(std::int64_t, std::int64_t)>& work) {
  parallel_for((size + block - 1) / block, [&](std::int64_t piece) {
    work(piece * block, std::min(size, (piece + 1) * block));
  });
}

void run_as_piece(const std::function<void()>& work) {
  // The second piece keeps the first from being the only one.
  parallel_for(2, [&](std::int64_t piece) {
    if (piece == 0) {
      work();
    }
  });
}

}  // namespace hgcn
