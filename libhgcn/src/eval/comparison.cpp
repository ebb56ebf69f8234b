#include "hgcn/eval/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "eval/outcome.hpp"
#include "eval/statistics.hpp"
#include "eval/test_negatives.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"

namespace hgcn {
namespace {

constexpr const char* kFarthestModel = "hgcnmda";
constexpr double kAbsent = std::numeric_limits<double>::quiet_NaN();

void add_baseline(std::vector<ModelSpec>& models) {
  if (std::ranges::none_of(models, [](const ModelSpec& model) {
        return model.name() == kBaselineModel && model.label() == kBaselineModel;
      })) {
    models.emplace_back(kBaselineModel);
  }
  for (const ModelSpec& model : models) {
    if (std::ranges::count(models, model.label(), &ModelSpec::label) > 1) {
      throw InputError(
          fmt::format("two models are called '{}'; give each its own label", model.label()));
    }
  }
}

void check_fold(const Study& study, const Fold& fold, Side query_side) {
  const std::string name = fmt::format("fold {} of repeat {}", fold.number, fold.repeat);
  const auto is_link = [&](Pair pair) {
    return all_within({&pair, 1}, study.rows(), study.columns()) && study.linked(pair);
  };
  if (fold.test.empty() || !std::ranges::all_of(fold.test, is_link) ||
      !std::ranges::all_of(fold.validation, is_link)) {
    throw InputError(name + " must test at least one link, and hold out nothing but links");
  }
  if (fold.test.size() + fold.validation.size() >= study.links().size()) {
    throw InputError(name + " holds out every link, which leaves nothing to learn from");
  }
  if (count_unknown(study, ranked_pairs(study, fold, query_side)) == 0) {
    throw InputError(
        name +
        " has no unknown pair to rank its links against, because every pair is a link; list "
        "further candidates under data.nodes");
  }
}

Protocol make_protocol(const Study& study, const std::vector<ModelSpec>& models,
                       const EvaluationOptions& options, std::int64_t seed) {
  Protocol protocol{.seed = seed,
                    .queries = find_queries(study, options),
                    .negatives = options.negatives,
                    .ratio = options.ratio,
                    .from_mean = options.from_mean,
                    .top = options.top};
  if (options.negatives == TestNegatives::Farthest) {
    const auto chooser = std::ranges::find(models, kFarthestModel, &ModelSpec::name);
    if (chooser == models.end()) {
      throw InputError(
          "farthest test negatives come from HGCNMDA's embeddings; add hgcnmda to the models, or "
          "choose other evaluation.negatives");
    }
    protocol.farthest_by = *chooser;
  }
  return protocol;
}

/// One measurement a fold, or one a repeat where leave-one-out pools its fits.
std::vector<Measurement> read_measurements(std::span<const Job> jobs,
                                           std::span<const Json> results) {
  std::vector<Measurement> measurements;
  std::vector<Outcome> fits;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const Protocol& protocol = *jobs[i].protocol;
    if (protocol.pooled_links == 0) {
      measurements.push_back(results[i].get<Measurement>());
      continue;
    }
    fits.push_back(results[i].get<Outcome>());
    if (std::ssize(fits) == protocol.pooled_links) {
      measurements.push_back(measure(pool(fits), protocol));
      fits.clear();
    }
  }
  return measurements;
}

/// Point by point, over the folds whose curve reaches that far.
Curves mean_curves(const std::vector<Curves>& folds) {
  Curves means;
  Curves counts;
  for (const Curves& fold : folds) {
    for (const auto& [name, values] : fold) {
      std::vector<double>& mean = means[name];
      std::vector<double>& count = counts[name];
      mean.resize(std::max(mean.size(), values.size()));
      count.resize(mean.size());
      for (std::size_t i = 0; i < values.size(); ++i) {
        mean[i] += (values[i] - mean[i]) / ++count[i];
      }
    }
  }
  return means;
}

Figures summarise(const std::vector<Measures>& folds) {
  Curves values;
  std::vector<Curves> curves;
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    for (const auto& [name, value] : folds[fold].metrics) {
      values.try_emplace(name, folds.size(), kAbsent).first->second[fold] = value;
    }
    curves.push_back(folds[fold].curves);
  }
  Figures figures{.curves = mean_curves(curves)};
  for (auto& [name, by_fold] : values) {
    figures.metrics[name] = estimate(std::move(by_fold));
  }
  return figures;
}

ModelResult summarise(const Job& job, const std::vector<Measurement>& folds, const Study& study) {
  std::vector<Measures> overall;
  std::map<Index, std::vector<Measures>> nodes;
  for (const Measurement& fold : folds) {
    for (const auto& [node, measures] : fold.nodes) {
      nodes.try_emplace(node, folds.size()).first->second[overall.size()] = measures;
    }
    overall.push_back(fold.overall);
  }
  ModelResult result{job.model, summarise(overall)};
  for (const auto& [node, measures] : nodes) {
    result.nodes[study.nodes(job.protocol->queries.side).ids[node]] = summarise(measures);
  }
  for (std::size_t side = 0; side < kSides.size(); ++side) {
    std::vector<double>& sums = result.overall.curves.at(kAurocByDegree[side]);
    std::ranges::transform(
        sums, result.overall.curves.at(kLinksByDegree[side]), sums.begin(),
        [](double sum, double links) { return links > 0 ? sum / links : kAbsent; });
  }
  return result;
}

Estimate subtract(std::vector<double> values, const std::vector<double>& others) {
  std::ranges::transform(values, others, values.begin(), std::minus());
  return estimate(std::move(values));
}

Curves mean_jackknife(const std::vector<Measurement>& folds) {
  std::vector<Curves> curves(folds.size());
  std::ranges::transform(folds, curves.begin(), &Measurement::jackknife);
  return mean_curves(curves);
}

double test_to_training(const Comparison& comparison) {
  double test = 0;
  double training = 0;
  for (const Fold& fold : comparison.folds) {
    test += fold.test.size();
    training += comparison.study.links().size() - fold.test.size() - fold.validation.size();
  }
  return test / training;
}

/// `left_out` holds each model's jackknife values.
void add_differences(Comparison& comparison, const std::map<std::string, Curves>& left_out) {
  const auto& baseline = comparison.model(kBaselineModel).overall.metrics;
  const Curves& baseline_left_out = left_out.at(kBaselineModel);
  const double overlap = test_to_training(comparison);
  for (ModelResult& model : comparison.models) {
    for (const auto& [name, own] : model.overall.metrics) {
      if (model.spec.label() == kBaselineModel || !baseline.contains(name)) {
        continue;
      }
      const Estimate differences = subtract(own.folds, baseline.at(name).folds);
      Difference& difference = model.versus_baseline[name] = {differences.mean};
      if (!comparison.one_test_set) {
        difference.interval = corrected_interval(differences, overlap);
      } else if (baseline_left_out.contains(name)) {
        difference.interval = jackknife_interval(
            differences.mean,
            subtract(left_out.at(model.spec.label()).at(name), baseline_left_out.at(name)));
      }
    }
  }
}

void notice_below_baseline(Comparison& comparison) {
  // Sampled negatives can flatter a model, so the figure against all pairs decides.
  const std::string metric =
      comparison.options.negatives == TestNegatives::All ? "auroc" : "all_auroc";
  const double baseline = comparison.model(kBaselineModel).overall.metrics.at(metric).mean;
  for (const ModelResult& model : comparison.models) {
    if (const double own = model.overall.metrics.at(metric).mean; own < baseline) {
      comparison.notices.push_back(fmt::format(
          "{} is below degree, which only counts each node's links: AUROC {:.4f} against {:.4f} "
          "over all unknown pairs.",
          model.spec.label(), own, baseline));
    }
  }
}

void notice_protocol(Comparison& comparison) {
  if (comparison.options.negatives == TestNegatives::Farthest) {
    comparison.notices.push_back(fmt::format(
        "The farthest test negatives were chosen by {} itself, so its figures against them say "
        "little about ranking; see those against all unknown pairs.",
        comparison.protocol.farthest_by->label()));
  }
  const auto undated =
      std::ranges::count_if(comparison.study.dates(), [](double date) { return std::isnan(date); });
  if (comparison.options.split == SplitKind::Time && undated > 0) {
    comparison.notices.push_back(
        fmt::format("{} links have no date, and were trained on.", with_commas(undated)));
  }
}

}  // namespace

const ModelResult& Comparison::model(const std::string& label) const {
  std::vector<std::string> labels;
  for (const ModelResult& result : models) {
    if (result.spec.label() == label) {
      return result;
    }
    labels.push_back(result.spec.label());
  }
  throw InputError(fmt::format("no model is called '{}'; {}", label, suggest(label, labels)));
}

ComparisonPlan::ComparisonPlan(const Study& study, const std::vector<ModelSpec>& models,
                               const EvaluationOptions& options, std::int64_t seed)
    : ComparisonPlan(study, models, options, seed, make_folds(study, options, seed)) {}

ComparisonPlan::ComparisonPlan(const Study& study, std::vector<ModelSpec> models,
                               EvaluationOptions options, std::int64_t seed,
                               std::vector<Fold> folds)
    : study_(study),
      models_(std::move(models)),
      options_(std::move(options)),
      folds_(std::move(folds)) {
  if (folds_.empty()) {
    throw InputError("there is no fold to evaluate");
  }
  add_baseline(models_);
  if (const auto side = folds_.front().whole_nodes) {
    options_.type = study.nodes(*side).type;
  }
  const Protocol common = make_protocol(study, models_, options_, seed);
  const bool pooled = is_leave_one_out(folds_);
  std::map<int, std::shared_ptr<Protocol>> protocols;
  std::vector<std::shared_ptr<const Fold>> shared;
  for (const Fold& fold : folds_) {
    check_fold(study, fold, common.queries.side);
    std::shared_ptr<Protocol>& protocol = protocols[fold.repeat];
    if (!protocol) {
      protocol = std::make_shared<Protocol>(common);
    }
    protocol->pooled_links += pooled ? 1 : 0;
    shared.push_back(std::make_shared<const Fold>(fold));
  }
  for (const ModelSpec& model : models_) {
    for (const auto& fold : shared) {
      jobs_.push_back({model, fold, protocols[fold->repeat]});
    }
  }
}

Comparison ComparisonPlan::assemble(const std::vector<Json>& results) const {
  if (results.size() != jobs_.size()) {
    throw Error(fmt::format("expected {} results, got {}", jobs_.size(), results.size()));
  }
  Comparison comparison{study_, options_, *jobs_.front().protocol, folds_};
  comparison.one_test_set =
      is_leave_one_out(folds_) ||
      std::ranges::all_of(folds_, [&](const Fold& fold) { return fold.test == folds_[0].test; });
  comparison.device = results.front().at("device");
  if (std::ranges::any_of(
          results, [&](const Json& result) { return result.at("device") != comparison.device; })) {
    comparison.device = "auto";
  }
  std::map<std::string, Curves> left_out;
  for (std::size_t first = 0; first < jobs_.size(); first += folds_.size()) {
    const std::string& label = jobs_[first].model.label();
    const std::vector<Measurement> folds =
        read_measurements(std::span(jobs_).subspan(first, folds_.size()),
                          std::span(results).subspan(first, folds_.size()));
    comparison.models.push_back(summarise(jobs_[first], folds, study_));
    left_out[label] = mean_jackknife(folds);
    if (const auto constant = std::ranges::count(folds, true, &Measurement::constant)) {
      comparison.notices.push_back(
          fmt::format("{} gave every pair the same score in {} of {} folds, so it ranks nothing "
                      "there.",
                      label, constant, folds.size()));
    }
  }
  add_differences(comparison, left_out);
  notice_below_baseline(comparison);
  notice_protocol(comparison);
  return comparison;
}

Comparison cross_validate(const Study& study, const std::vector<ModelSpec>& models,
                          const EvaluationOptions& options, const Context& context,
                          const Execution& execution) {
  const ComparisonPlan plan(study, models, options, context.seed);
  return plan.assemble(run_jobs(study, plan.jobs(), context, execution));
}

}  // namespace hgcn
