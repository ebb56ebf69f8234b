#include "terminal.hpp"

#include <csignal>
#include <iostream>

#include <indicators/progress_bar.hpp>
#include <unistd.h>

namespace hgcn::cli {
namespace {

constexpr auto kRedrawAfter = std::chrono::milliseconds(100);
constexpr int kBarWidth = 24;
constexpr int kBarSteps = 1000;

std::atomic<bool> interrupted = false;

}  // namespace

Terminal::Terminal() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = SA_RESETHAND;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

Terminal::~Terminal() {
  erase_bar();
}

void Terminal::progress(const std::string& task, std::int64_t done, std::int64_t total) {
  static const bool interactive = isatty(STDERR_FILENO) != 0;
  if (!interactive) {
    return;
  }
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (done >= total) {
    if (task == task_) {
      erase_bar();
    }
    return;
  }
  // The first task to start keeps the line; steps inside it would only make the bar flicker.
  if (bar_ && (task != task_ || now - drawn_ < kRedrawAfter)) {
    return;
  }
  if (!bar_) {
    namespace option = indicators::option;
    task_ = task;
    bar_ = std::make_unique<indicators::ProgressBar>(
        option::PrefixText{task + " "}, option::BarWidth{kBarWidth}, option::MaxProgress{kBarSteps},
        option::ShowPercentage{true}, option::ShowElapsedTime{true}, option::Stream{std::cerr});
  }
  drawn_ = now;
  bar_->set_progress(done * kBarSteps / total);
}

void Terminal::note(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  std::cerr << (bar_ ? "\r\033[K" : "") << text << '\n';
}

bool Terminal::cancelled() {
  return interrupted;
}

void Terminal::erase_bar() {
  if (bar_) {
    bar_.reset();
    std::cerr << "\r\033[K" << std::flush;
  }
}

}  // namespace hgcn::cli
