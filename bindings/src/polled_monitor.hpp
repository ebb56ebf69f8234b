#pragma once

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "hgcn/core/context.hpp"

namespace hgcn::python {

/// Keeps what a run reports until Python asks for it, so that no library thread needs the GIL.
class PolledMonitor : public Monitor {
 public:
  /// Steps done and in all, by task.
  using Tasks = std::map<std::string, std::pair<std::int64_t, std::int64_t>>;

  void progress(const std::string& task, std::int64_t done, std::int64_t total) override {
    const std::scoped_lock lock(mutex_);
    auto& steps = tasks_[task];
    // Threads may report out of order. Only a task that starts again goes back.
    steps = {done == 0 ? 0 : std::max(done, steps.first), total};
  }
  void note(const std::string& text) override {
    const std::scoped_lock lock(mutex_);
    if (noted_.insert(text).second) {
      notes_.push_back(text);
    }
  }
  bool cancelled() override { return cancelled_; }

  void cancel() { cancelled_ = true; }
  /// These give what is new since they were last called.
  Tasks take_progress() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(tasks_, {});
  }
  std::vector<std::string> take_notes() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(notes_, {});
  }

 private:
  std::mutex mutex_;
  Tasks tasks_;
  std::vector<std::string> notes_;
  std::set<std::string> noted_;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace hgcn::python
