#include "hgcn/core/context.hpp"

#include <cstdlib>

#include <omp.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/options.hpp"

namespace hgcn {
namespace {

std::filesystem::path from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

void Context::declare(OptionTable& table) {
  table.add("seed", seed, at_least(0), "Source of every random choice.");
  table.add("threads", threads, between(0, 1024), "CPU threads; 0 uses every core.");
  table.add("device", device, "auto, cpu, cuda or cuda:N. auto takes a GPU if there is one.");
  table.add("cache", cache,
            "Folder for node2vec embeddings, or off. auto is $HGCN_CACHE, else hgcn in the "
            "user's cache folder.");
}

std::filesystem::path Context::cache_folder() const {
  if (cache != "auto") {
    return cache == "off" || cache == "false" ? "" : cache;
  }
  if (auto folder = from_environment("HGCN_CACHE"); !folder.empty()) {
    return folder;
  }
  if (const auto folder = from_environment("XDG_CACHE_HOME"); !folder.empty()) {
    return folder / "hgcn";
  }
  const auto home = from_environment("HOME");
  return home.empty() ? home : home / ".cache" / "hgcn";
}

void Context::check_cancelled() const {
  if (monitor != nullptr && monitor->cancelled()) {
    throw Cancelled();
  }
}

void Context::note(const std::string& text) const {
  if (monitor != nullptr) {
    monitor->note(text);
  }
}

Progress::Progress(const Context& context, std::string task, std::int64_t total)
    : context_(context),
      task_(std::move(task)),
      total_(total),
      shown_(context.monitor != nullptr && omp_in_parallel() == 0) {
  advance(0);
}

void Progress::advance(std::int64_t steps) {
  context_.check_cancelled();
  if (shown_) {
    context_.monitor->progress(task_, done_ += steps, total_);
  }
}

}  // namespace hgcn
