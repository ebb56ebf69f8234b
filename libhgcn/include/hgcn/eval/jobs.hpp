#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "hgcn/core/context.hpp"
#include "hgcn/core/memo.hpp"
#include "hgcn/eval/splits.hpp"
#include "hgcn/models/registry.hpp"

namespace hgcn {

/// How the fits of one comparison are measured.
struct Protocol {
  std::int64_t seed = 0;
  Queries queries;
  TestNegatives negatives = TestNegatives::All;
  double ratio = 1;
  bool from_mean = false;
  /// The model whose embeddings choose `farthest` negatives.
  std::optional<ModelSpec> farthest_by;
  std::vector<int> top;
  /// In leave-one-out, the links that one repeat pools; otherwise 0.
  std::int64_t pooled_links = 0;
  /// Whether a fit that diverges gives the result `{"failure": cause}`, and does not stop the run.
  bool may_fail = false;
};

/// One fit and its measurement. With the study, it is all that the result depends on.
struct Job {
  ModelSpec model;
  std::shared_ptr<const Fold> fold;
  std::shared_ptr<const Protocol> protocol;

  /// To send it to another process, and to receive it there.
  Json to_json() const;
  static Job from_json(const Json& json);
};

/// The model of a job, fitted on the fold's training links and nothing else.
std::unique_ptr<Model> fit_job(const Study& study, const Job& job, const Context& context = {});

/// Runs jobs on one study, from any number of threads.
class JobRunner {
 public:
  explicit JobRunner(Study study) : study_(std::move(study)) {}

  /// The job's result, a few kilobytes. The seed is the job's, whatever the context says.
  Json run(const Job& job, const Context& context = {}) const;

 private:
  Json fit_and_measure(const Job& job, const Context& context) const;

  Study study_;
  /// Each fold's `farthest` negatives, so that the models of a comparison share one search.
  mutable Memo farthest_;
};

/// Takes the result of `jobs[position]`. It may be called from any thread.
using JobDone = std::function<void(std::size_t position, const Json& result)>;
/// Runs jobs somewhere, in any order, and calls `done` once for each before it returns.
using Executor =
    std::function<void(const Study& study, const std::vector<Job>& jobs, const JobDone& done)>;

/// Where jobs run, and where their results are kept.
struct Execution {
  /// Finished jobs are kept in `folder/jobs`, under a checksum of all that they depend on, and are
  /// not run again. If it is empty, nothing is kept.
  std::filesystem::path folder;
  /// If it is empty, jobs run here, side by side.
  Executor executor;
};

/// The result of each job, in order. Reports progress to the context. Throws `Cancelled`.
std::vector<Json> run_jobs(const Study& study, const std::vector<Job>& jobs, const Context& context,
                           const Execution& execution = {});

}  // namespace hgcn
