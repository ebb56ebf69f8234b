#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace hgcn {

/// Values that are computed once and then shared between threads.
class Memo {
 public:
  /// The result of `compute()`, which runs only if `key` is new. Other threads that want the same
  /// key wait for it. A key always stands for one type. If `compute` throws, nothing is kept.
  template <class Compute>
  const auto& get(const std::string& key, const Compute& compute) {
    using Value = decltype(compute());
    Entry& entry = find(key);
    const std::scoped_lock lock(entry.mutex);
    if (!entry.value) {
      entry.value = std::make_shared<const Value>(compute());
    }
    return *static_cast<const Value*>(entry.value.get());
  }

 private:
  struct Entry {
    std::mutex mutex;
    std::shared_ptr<const void> value;
  };

  Entry& find(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    return entries_[key];
  }

  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
};

}  // namespace hgcn
