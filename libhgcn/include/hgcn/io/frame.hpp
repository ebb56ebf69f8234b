#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace hgcn {

/// One column of a `Frame`: either `numbers`, or text as `codes` into `labels`.
struct Column {
  std::string name;
  /// NaN is a missing value.
  std::vector<double> numbers;
  /// -1 is a missing value.
  std::vector<std::int32_t> codes;
  std::vector<std::string> labels;
};

/// A table in memory: what a DataFrame becomes on its way in, and what results leave as.
struct Frame {
  std::vector<Column> columns;
};

/// Frames that stand in for files: a config's `file:` is looked up here first.
using Frames = std::map<std::string, std::shared_ptr<const Frame>>;

}  // namespace hgcn
