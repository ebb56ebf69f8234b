#pragma once

#include <filesystem>

#include "hgcn/core/context.hpp"
#include "hgcn/core/setting.hpp"
#include "hgcn/data/study.hpp"
#include "hgcn/data/summary.hpp"
#include "hgcn/io/frame.hpp"

namespace hgcn {

/// A study, and the account of how it was read.
struct LoadedStudy {
  Study study;
  ReadSummary summary;
};

/// Reads the `data` section of a config. `data.root` is relative to `folder`, and files to it.
/// Throws `InputError` with the file, line, cause and remedy.
LoadedStudy load_study(const Setting& data, const std::filesystem::path& folder,
                       const Context& context = {}, const Frames& frames = {});

/// As `load_study`, but files that do not overlap are listed in `summary.problems`, not thrown.
LoadedStudy inspect_study(const Setting& data, const std::filesystem::path& folder,
                          const Context& context = {}, const Frames& frames = {});

}  // namespace hgcn
