#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hgcn/eval/jobs.hpp"

namespace hgcn {

/// One metric over the folds. In leave-one-out, each pooled repeat counts as one fold.
struct Estimate {
  double mean = 0;
  /// The sample standard deviation; 0 with one fold.
  double sd = 0;
  /// NaN for a fold that has no such figure.
  std::vector<double> folds;
};

struct Interval {
  double low = 0;
  double high = 0;
};

/// A model's metric less the baseline's, fold by fold.
struct Difference {
  double mean = 0;
  /// At 95%, where there is enough to tell.
  std::optional<Interval> interval;
};

/// Metrics and curves, by the names that docs/evaluation.md lists. Curves are means over folds.
struct Figures {
  std::map<std::string, Estimate> metrics;
  std::map<std::string, std::vector<double>> curves;
};

struct ModelResult {
  ModelSpec spec;
  Figures overall;
  /// For each named node, by identifier.
  std::map<std::string, Figures> nodes;
  /// By metric; empty for the baseline itself.
  std::map<std::string, Difference> versus_baseline;
};

/// Models measured on identical folds.
struct Comparison {
  Study study;
  EvaluationOptions options;
  Protocol protocol;
  std::vector<Fold> folds;
  /// As they were given, then `degree` if it was not among them.
  std::vector<ModelResult> models;
  /// Whether intervals come from resampling test links, because there is only one set of them.
  bool one_test_set = false;
  /// Where the fits ran: "cpu", "cuda", or "auto" for some of each.
  std::string device;
  /// What the user should know, as sentences.
  std::vector<std::string> notices;

  /// Throws `InputError` if no model has this label.
  const ModelResult& model(const std::string& label) const;
};

/// A comparison cut into jobs: one for each model and fold.
class ComparisonPlan {
 public:
  /// Throws `InputError` if the study cannot be evaluated that way.
  ComparisonPlan(const Study& study, const std::vector<ModelSpec>& models,
                 const EvaluationOptions& options, std::int64_t seed);
  /// The same on these folds, whatever split the options name.
  ComparisonPlan(const Study& study, std::vector<ModelSpec> models, EvaluationOptions options,
                 std::int64_t seed, std::vector<Fold> folds);

  const Study& study() const { return study_; }
  const std::vector<Job>& jobs() const { return jobs_; }
  /// From the result of each job, in the order of `jobs()`.
  Comparison assemble(const std::vector<Json>& results) const;

 private:
  Study study_;
  std::vector<ModelSpec> models_;
  EvaluationOptions options_;
  std::vector<Fold> folds_;
  std::vector<Job> jobs_;
};

/// Plans, runs and assembles a comparison.
Comparison cross_validate(const Study& study, const std::vector<ModelSpec>& models,
                          const EvaluationOptions& options = {}, const Context& context = {},
                          const Execution& execution = {});

/// The points at which curves are taken: false positive rates for `roc`, recalls for `precision`,
/// and the quantiles of `scores/...`.
const std::vector<double>& roc_grid();
const std::vector<double>& recall_grid();
const std::vector<double>& quantile_grid();

}  // namespace hgcn
