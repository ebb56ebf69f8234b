#include "eval/scheduling.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include <ATen/DeviceAccelerator.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "eval/job_store.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/core/memory.hpp"
#include "hgcn/core/parallel.hpp"
#include "hgcn/models/model.hpp"
#include "hgcn/ops/device.hpp"
#include "ops/repetition.hpp"

namespace hgcn {
namespace {

constexpr std::int64_t kLargeNodeCount = 15000;
/// A generous guess at a fit's memory: a user's model may hold a few matrices of all nodes squared.
constexpr double kFitBaseBytes = 256e6;
constexpr double kFitBytesPerNodeSquared = 16;
constexpr double kFitBytesPerNetworkNode = 4096;
/// CUDA feeds its streams through this many queues.
constexpr double kMostFitsOnGpu = 8;

/// Passes on cancellation, and each note once. Fits are too many and too short for a bar each.
class FitMonitor : public Monitor {
 public:
  FitMonitor(Monitor* outer, bool show_progress) : outer_(outer), show_progress_(show_progress) {}

  void progress(const std::string& task, std::int64_t done, std::int64_t total) override {
    if (outer_ != nullptr && show_progress_) {
      outer_->progress(task, done, total);
    }
  }
  void note(const std::string& text) override {
    const std::scoped_lock lock(mutex_);
    if (outer_ != nullptr && noted_.insert(text).second) {
      outer_->note(text);
    }
  }
  bool cancelled() override { return outer_ != nullptr && outer_->cancelled(); }

 private:
  Monitor* outer_;
  bool show_progress_;
  std::mutex mutex_;
  std::set<std::string> noted_;
};

int fits_that_fit(const Study& study, const std::vector<Job>& jobs, at::Device device) {
  const double nodes = study.rows() + study.columns();
  double dense = kFitBytesPerNodeSquared * nodes * nodes;
  for (const Job& job : jobs) {
    dense = std::max(dense, job.model.make()->dense_memory(study.side_data()));
  }
  double bytes = kFitBaseBytes + dense;
  for (const Nodes& further : study.side_data().further_types()) {
    bytes += kFitBytesPerNetworkNode * further.size();
  }
  double fits = available_memory() / bytes;
  if (!device.is_cpu()) {
    const double free = at::accelerator::getMemoryInfo(device.index()).first;
    fits = std::min({fits, free / bytes, kMostFitsOnGpu});
  }
  return static_cast<int>(std::clamp<double>(fits, 1, thread_count()));
}

void prepare_models(const Study& study, const std::vector<Job>& jobs, Context context) {
  std::set<std::string> prepared;
  for (const Job& job : jobs) {
    context.seed = job.protocol->seed;
    for (const ModelSpec& spec : {job.model, job.protocol->farthest_by.value_or(job.model)}) {
      if (prepared.insert(spec.to_json().dump()).second) {
        spec.make()->prepare(study.side_data(), context);
      }
    }
  }
}

void run_side_by_side(const Study& study, const std::vector<Job>& jobs, const JobDone& done,
                      const Context& context) {
  FitMonitor monitor(context.monitor, is_large(study));
  Context quiet = context;
  quiet.monitor = &monitor;
  const JobRunner runner(study);
  const auto run = [&](std::int64_t i) { done(i, runner.run(jobs[i], quiet)); };
  const at::Device device = resolve_device(context.device);
  if (is_large(study) || (!device.is_cpu() && !can_replay())) {
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      run(i);
    }
  } else {
    parallel_for(std::ssize(jobs), run, fits_that_fit(study, jobs, device));
  }
}

/// The kinds of device that jobs may run on. An executor's workers may have a GPU that this machine
/// lacks, so then only the name counts.
std::vector<std::string> possible_devices(const std::string& name, bool remote) {
  if (remote && name == "auto") {
    return {"cpu", "cuda"};
  }
  return {remote && name.starts_with("cuda") ? "cuda" : device_kind(name)};
}

}  // namespace

std::string device_kind(const std::string& name) {
  return resolve_device(name).is_cpu() ? "cpu" : "cuda";
}

bool is_large(const Study& study) {
  return study.rows() + study.columns() > kLargeNodeCount;
}

std::vector<Json> run_jobs(const Study& study, const std::vector<Job>& jobs, const Context& context,
                           const Execution& execution) {
  const ThreadLimit limit(context.threads);
  const JobStore store(execution.folder, study,
                       possible_devices(context.device, execution.executor != nullptr));
  std::vector<Json> results(jobs.size());
  std::vector<Job> pending;
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    context.check_cancelled();
    results[i] = store.find(jobs[i]);
    if (results[i].is_null()) {
      pending.push_back(jobs[i]);
      positions.push_back(i);
    }
  }
  if (pending.size() < jobs.size()) {
    context.note(fmt::format("{} of {} fits were already finished in {}.",
                             jobs.size() - pending.size(), jobs.size(), execution.folder.string()));
  }
  if (pending.empty()) {
    return results;
  }

  if (!execution.executor) {
    prepare_models(study, pending, context);
  }
  Progress progress(context, "Fitting", std::ssize(pending));
  const JobDone done = [&](std::size_t position, const Json& result) {
    store.keep(pending.at(position), result);
    results[positions[position]] = result;
    progress.advance();
  };
  if (execution.executor) {
    execution.executor(study, pending, done);
  } else {
    run_side_by_side(study, pending, done, context);
  }
  if (std::ranges::any_of(results, &Json::is_null)) {
    throw Error("the executor returned before every job was done");
  }
  return results;
}

}  // namespace hgcn
