#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <string>

namespace hgcn {

class OptionTable;

/// How a front end follows and stops a run. Any thread may call any member, and often.
class Monitor {
 public:
  virtual ~Monitor() = default;
  /// `done` of `total` steps of `task` are finished. A task ends with `done == total`.
  virtual void progress(const std::string& /*task*/, std::int64_t /*done*/,
                        std::int64_t /*total*/) {}
  /// Something that the user should know, as a sentence.
  virtual void note(const std::string& /*text*/) {}
  virtual bool cancelled() { return false; }
};

/// The settings of a run that belong to no model: the top-level keys of a config.
struct Context {
  std::int64_t seed = 0;
  int threads = 0;
  std::string device = "auto";
  std::string cache = "auto";
  /// Not owned; may be null.
  Monitor* monitor = nullptr;

  void declare(OptionTable& table);

  /// The folder that `cache` stands for; empty if caching is off.
  std::filesystem::path cache_folder() const;
  /// Throws `Cancelled` if the run should stop. Long work calls it several times a second.
  void check_cancelled() const;
  void note(const std::string& text) const;
};

/// Counts the steps of one task, from any thread. A task that starts inside a piece of
/// `parallel_for` only checks for cancellation, so that fits side by side show as one bar.
class Progress {
 public:
  Progress(const Context& context, std::string task, std::int64_t total);

  /// Throws `Cancelled` if the run should stop.
  void advance(std::int64_t steps = 1);

 private:
  const Context& context_;
  std::string task_;
  std::int64_t total_;
  bool shown_;
  std::atomic<std::int64_t> done_ = 0;
};

}  // namespace hgcn
