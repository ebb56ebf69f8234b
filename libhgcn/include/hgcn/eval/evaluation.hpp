#pragma once

#include <string>

#include "hgcn/data/summary.hpp"
#include "hgcn/eval/comparison.hpp"

namespace hgcn {

/// A comparison, with all that is needed to trace and repeat it.
struct Evaluation {
  Comparison comparison;
  ReadSummary summary;
  /// The config with every default filled in, less the settings that cannot change a result.
  Setting config;
  /// The command that repeats it; empty if there was no config file.
  std::string command;
};

/// The content of `metrics.json`.
Json metrics_json(const Evaluation& evaluation);
/// The content of `curves.json`: the numbers behind the report's figures.
Json curves_json(const Comparison& comparison);

/// `{mean, sd, folds}`.
void to_json(Json& json, const Estimate& estimate);

}  // namespace hgcn
