#pragma once

#include <string>

#include "hgcn/eval/tuning.hpp"
#include "hgcn/pipeline/config.hpp"

namespace hgcn {

/// Searches the config's `tune.space` for its first model. If `execution.folder` is given, the run
/// resumes from the jobs kept there, and writes `tuning.json`, the winning config `best.yaml`, and
/// `held-out.tsv`, the links on which that config evaluates. Throws `InputError` and `Cancelled`.
Tuning tune(const Config& config, const LoadedStudy& data, const Execution& execution = {});

/// The content of `tuning.json`: `metric`, `trials` as `{values, model, metrics}` with the best
/// first, and `baseline`.
Json tuning_json(const Tuning& tuning);

/// The table that `hgcn tune` prints.
std::string format_tuning(const Tuning& tuning);

}  // namespace hgcn
