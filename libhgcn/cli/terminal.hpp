#pragma once

#include <chrono>
#include <memory>
#include <mutex>

#include "hgcn/core/context.hpp"

namespace indicators {
class ProgressBar;
}

namespace hgcn::cli {

/// Shows notes and, on a terminal, progress bars on stderr. The first Ctrl-C asks the run to stop;
/// a second ends the process at once.
class Terminal : public Monitor {
 public:
  Terminal();
  ~Terminal() override;

  void progress(const std::string& task, std::int64_t done, std::int64_t total) override;
  void note(const std::string& text) override;
  bool cancelled() override;

 private:
  void erase_bar();

  std::mutex mutex_;
  std::unique_ptr<indicators::ProgressBar> bar_;
  std::string task_;
  std::chrono::steady_clock::time_point drawn_;
};

}  // namespace hgcn::cli
