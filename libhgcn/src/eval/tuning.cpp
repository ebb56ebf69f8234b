#include "hgcn/eval/tuning.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "hgcn/core/error.hpp"
#include "hgcn/core/random.hpp"
#include "hgcn/core/text.hpp"

namespace hgcn {
namespace {

/// The date that leaves about the latest `1 / folds` of the dated links after it.
double inner_cutoff(const Study& study, int folds) {
  std::vector<double> dates = study.dates();
  std::erase_if(dates, [](double date) { return std::isnan(date); });
  std::ranges::sort(dates);
  const auto before_last = std::ranges::lower_bound(dates, dates.back()) - dates.begin();
  if (before_last == 0) {
    throw InputError(
        "all links before the cut-off share one date, so none can be set aside to tune on");
  }
  const std::int64_t wanted = std::ssize(dates) - std::ssize(dates) / folds;
  return dates[std::min(wanted, before_last) - 1];
}

/// The inner split imitates the outer one, so that settings are chosen for the same task.
EvaluationOptions inner_options(const Study& inner, const Fold& outer, EvaluationOptions options,
                                int folds) {
  options.folds = folds;
  options.repeats = 1;
  options.nodes.clear();
  if (options.negatives == TestNegatives::Farthest) {
    options.negatives = TestNegatives::All;
  }
  if (outer.whole_nodes) {
    options.split = SplitKind::Nodes;
    options.type = inner.nodes(*outer.whole_nodes).type;
  } else if (outer.later) {
    options.split = SplitKind::Time;
    options.cutoff = fmt::format("{}", inner_cutoff(inner, folds));
  } else {
    options.split = SplitKind::Links;
  }
  return options;
}

/// Finds a misspelt metric on the quick baseline, before the search has spent its time.
void check_metric(const Study& study, const Job& baseline, const std::string& metric,
                  Context context) {
  context.device = "cpu";
  const Json result = JobRunner(study).run(baseline, context);
  const std::vector<std::string> names = Setting(result.at("overall").at("metrics")).keys();
  if (std::ranges::count(names, metric) == 0) {
    throw InputError(
        fmt::format("tune.metric: unknown metric '{}'; {}", metric, suggest(metric, names)));
  }
}

ModelSpec numbered(const ModelSpec& spec, std::size_t trial) {
  return Setting(spec.to_json()).with("label", fmt::format("trial {}", trial + 1), "tune");
}

std::vector<Job> allowed_to_fail(std::vector<Job> jobs) {
  auto protocol = std::make_shared<Protocol>(*jobs.front().protocol);
  protocol->may_fail = true;
  for (Job& job : jobs) {
    job.protocol = protocol;
  }
  return jobs;
}

/// `results` holds each candidate's folds in turn, and then the baseline's.
void assemble_trials(const Study& inner, const EvaluationOptions& options, std::int64_t seed,
                     const std::vector<Json>& results, Tuning& tuning) {
  const auto folds = std::ssize(tuning.inner_folds);
  auto first = results.begin();
  for (Trial& trial : tuning.trials) {
    std::vector<Json> own(first, first + folds);
    first += folds;
    const auto failed =
        std::ranges::find_if(own, [](const Json& r) { return r.contains("failure"); });
    if (failed != own.end()) {
      trial.failure = failed->at("failure");
      continue;
    }
    own.insert(own.end(), results.end() - folds, results.end());
    const Comparison comparison = ComparisonPlan(inner, {numbered(trial.candidate.spec, 0)},
                                                 options, seed, tuning.inner_folds)
                                      .assemble(own);
    trial.metrics = comparison.models.front().overall.metrics;
    tuning.baseline = comparison.models.back().overall.metrics;
  }
}

}  // namespace

Tuning search(const Study& study, const std::vector<Candidate>& candidates,
              const EvaluationOptions& evaluation, const TuneOptions& options,
              const Context& context, const Execution& execution) {
  Tuning tuning{.metric = options.metric,
                .held_out = make_folds(study, evaluation, context.seed).front()};
  const Fold& outer = tuning.held_out;
  const Study inner = study.without_links(outer.test);
  const EvaluationOptions measuring = inner_options(inner, outer, evaluation, options.folds);
  if (outer.validation.empty()) {
    tuning.inner_folds = make_folds(inner, measuring, context.seed);
  } else {
    tuning.inner_folds.emplace_back().test = outer.validation;
  }
  if (is_leave_one_out({outer}) || is_leave_one_out(tuning.inner_folds)) {
    throw InputError(
        "tuning sets one fold aside and searches on inner folds, and these hold single links; use "
        "another evaluation.split, or fewer folds");
  }

  std::vector<ModelSpec> models;
  for (const Candidate& candidate : candidates) {
    models.push_back(numbered(candidate.spec, models.size()));
    tuning.trials.push_back({candidate});
  }
  const ComparisonPlan plan(inner, models, measuring, context.seed, tuning.inner_folds);
  check_metric(inner, plan.jobs().back(), options.metric, context);
  assemble_trials(inner, measuring, context.seed,
                  run_jobs(inner, allowed_to_fail(plan.jobs()), context, execution), tuning);

  std::ranges::stable_sort(tuning.trials, std::greater(), [&](const Trial& trial) {
    return trial.failure.empty() ? trial.metrics.at(options.metric).mean
                                 : -std::numeric_limits<double>::infinity();
  });
  if (tuning.baseline.empty()) {
    throw Error("no setting could be fitted" +
                (candidates.empty() ? "" : ": " + tuning.trials.front().failure));
  }
  return tuning;
}

}  // namespace hgcn
