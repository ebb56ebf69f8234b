#pragma once

#include "hgcn/pipeline/config.hpp"

namespace hgcn {

/// Reads the config's data without fitting anything. The summary's `problems` say what would stop
/// a run: files that do not overlap, a model that cannot use these data, or a split that cannot be
/// made. Throws `InputError` for a file that cannot be read at all.
ReadSummary check_config(const Config& config, const Frames& frames = {});

}  // namespace hgcn
