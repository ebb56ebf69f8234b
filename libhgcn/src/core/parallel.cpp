#include "hgcn/core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include <omp.h>

#include "core/thread_hook.hpp"

namespace hgcn {
namespace {

constinit ThreadHook thread_hook = [](const std::function<void()>& share) { share(); };

/// Spins at first, since most waits last microseconds, and then sleeps between looks.
template <class Condition>
void wait_until(const Condition& condition) {
  using namespace std::chrono_literals;
  for (const auto start = std::chrono::steady_clock::now(); !condition();) {
    if (std::chrono::steady_clock::now() - start < 2ms) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(100us);
    }
  }
}

class Loop;

/// The threads of one parallel region. Those that have run out of pieces take invitations to
/// nested loops. OpenMP's tasks would do the same, but LLVM's runtime crashes on them once a thread
/// that began a region has ended, as each call from Python does.
class Team {
 public:
  int idle() const { return idle_; }
  /// One thread's part in the outermost loop, and then in any others.
  void serve(Loop& outermost);

  /// False if no thread is idle.
  bool invite(Loop& loop);
  /// Takes back the invitations that nobody has answered, and waits for those who did.
  void finish(Loop& loop);

 private:
  Loop* take_invitation();

  std::atomic<int> in_outermost_ = 0;
  /// Waiting threads, less the invitations.
  std::atomic<int> idle_ = 0;
  std::atomic<bool> any_invitation_ = false;
  std::mutex mutex_;
  std::vector<Loop*> invitations_;
};

constinit thread_local Team* own_team = nullptr;

/// The pieces of one loop, which any number of threads take in turn.
class Loop {
 public:
  Loop(std::int64_t pieces, const std::function<void(std::int64_t)>& work, int most_at_once)
      : work_(work), first_failed_(pieces), seats_(most_at_once) {}

  /// Takes pieces until none is left, and invites idle threads to do the same.
  void run() {
    if (seats_-- <= 0) {
      return;
    }
    for (std::int64_t piece = next_++; piece < first_failed_; piece = next_++) {
      std::int64_t wanted = std::min<std::int64_t>(first_failed_ - next_, seats_);
      while (wanted > 0 && own_team->invite(*this)) {
        --wanted;
      }
      attempt(piece);
    }
  }

  void rethrow() const {
    if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  friend class Team;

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
  /// Invitations that are open, or whose takers are still at work.
  std::atomic<int> guests_ = 0;
  std::exception_ptr failure_;
  std::mutex failure_mutex_;
};

void Team::serve(Loop& outermost) {
  own_team = this;
  ++in_outermost_;
  outermost.run();
  --in_outermost_;
  ++idle_;
  while (in_outermost_ > 0) {
    wait_until([&] { return any_invitation_ || in_outermost_ == 0; });
    if (Loop* const loop = take_invitation()) {
      loop->run();
      ++idle_;
      --loop->guests_;
    }
  }
  own_team = nullptr;
}

bool Team::invite(Loop& loop) {
  int count = idle_;
  if (count == 0 || !idle_.compare_exchange_strong(count, count - 1)) {
    return false;
  }
  const std::scoped_lock lock(mutex_);
  ++loop.guests_;
  invitations_.push_back(&loop);
  any_invitation_ = true;
  return true;
}

Loop* Team::take_invitation() {
  const std::scoped_lock lock(mutex_);
  if (invitations_.empty()) {
    return nullptr;
  }
  Loop* const loop = invitations_.back();
  invitations_.pop_back();
  any_invitation_ = !invitations_.empty();
  return loop;
}

void Team::finish(Loop& loop) {
  wait_until([&] {
    if (loop.guests_ > 0 && any_invitation_) {
      const std::scoped_lock lock(mutex_);
      const auto unanswered = static_cast<int>(std::erase(invitations_, &loop));
      any_invitation_ = !invitations_.empty();
      idle_ += unanswered;
      loop.guests_ -= unanswered;
    }
    return loop.guests_ == 0;
  });
}

}  // namespace

void set_thread_hook(ThreadHook hook) {
  thread_hook = hook;
}

int thread_count() {
  return omp_in_parallel() != 0 ? 1 : omp_get_max_threads();
}

int threads_at_hand() {
  return own_team != nullptr ? 1 + own_team->idle() : thread_count();
}

void parallel_for(std::int64_t pieces, const std::function<void(std::int64_t)>& work,
                  int most_at_once) {
  if (pieces == 1 || (own_team == nullptr && thread_count() == 1)) {
    for (std::int64_t piece = 0; piece < pieces; ++piece) {
      work(piece);
    }
    return;
  }
  Loop loop(pieces, work, std::max(1, most_at_once));
  if (own_team == nullptr) {
    Team team;
#pragma omp parallel
    thread_hook([&] { team.serve(loop); });
  } else {
    loop.run();
    own_team->finish(loop);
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
