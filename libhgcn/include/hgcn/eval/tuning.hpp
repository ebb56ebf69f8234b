#pragma once

#include <string>
#include <vector>

#include "hgcn/eval/comparison.hpp"

namespace hgcn {

enum class Search { Grid, Random };

/// The `tune` section of a config, apart from its `space`.
struct TuneOptions {
  Search search = Search::Grid;
  int trials = 20;
  int folds = 3;
  std::string metric = "auroc";

  void declare(OptionTable& table);
};

/// One setting of a model's options.
struct Candidate {
  ModelSpec spec;
  /// The searched options, by dotted key.
  Setting values;
};

/// The settings to try. `space` maps options of `model` to a list of values, or to a range
/// `{low, high, log}`. Throws `InputError` for a bad space or a value that the model refuses.
std::vector<Candidate> make_candidates(const ModelSpec& model, const Setting& space,
                                       const TuneOptions& options, std::int64_t seed);

struct Trial {
  Candidate candidate;
  /// Over the inner folds.
  std::map<std::string, Estimate> metrics;
  /// Why it has no metrics, such as a loss that diverged; empty otherwise.
  std::string failure;
};

struct Tuning {
  /// The metric that ordered the trials.
  std::string metric;
  /// The best first.
  std::vector<Trial> trials;
  /// `degree` on the same inner folds.
  std::map<std::string, Estimate> baseline;
  /// The outer fold. Its test links had no part in the search, so only they can judge the winner.
  Fold held_out;
  std::vector<Fold> inner_folds;
};

/// Removes the test links of the first fold of `evaluation` from the study, and compares the
/// candidates on inner folds of what is left. Throws `InputError`.
Tuning search(const Study& study, const std::vector<Candidate>& candidates,
              const EvaluationOptions& evaluation, const TuneOptions& options,
              const Context& context = {}, const Execution& execution = {});

}  // namespace hgcn
