#pragma once

#include <filesystem>

#include "hgcn/eval/evaluation.hpp"
#include "hgcn/pipeline/config.hpp"

namespace hgcn {

/// Reads the config's `evaluation` section. Throws `InputError` with the file, line and key.
EvaluationOptions evaluation_options(const Config& config);

/// Compares the config's models on `data`. If `execution.folder` is given, the run resumes from the
/// jobs kept there, and ends with `write_evaluation`. Throws `InputError` and `Cancelled`.
Evaluation evaluate(const Config& config, const LoadedStudy& data, const Execution& execution = {});

/// Writes `metrics.json`, `curves.json`, `folds.tsv`, `report.html` and the SVG files in `figures`,
/// each atomically.
void write_evaluation(const Evaluation& evaluation, const std::filesystem::path& folder);

}  // namespace hgcn
