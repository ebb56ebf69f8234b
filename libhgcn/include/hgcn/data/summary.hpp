#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hgcn/core/json.hpp"

namespace hgcn {

/// What became of the rows of one input: `rows == kept + merged + filtered + unmatched`.
struct FileSummary {
  /// Its key in the config, such as "networks.0".
  std::string role;
  std::string file;
  /// Of the file's bytes, as `Checksum` gives it.
  std::string checksum;
  std::int64_t rows = 0;
  std::int64_t kept = 0;
  std::int64_t merged = 0;
  std::int64_t filtered = 0;
  std::int64_t unmatched = 0;
};

/// What was read, merged and dropped, and how the files overlap.
struct ReadSummary {
  std::vector<FileSummary> files;
  /// Whether the config says that its data are simulated. Every result repeats it.
  bool simulated = false;
};

/// The text that `hgcn check` prints.
std::string format_summary(const ReadSummary& summary);

void to_json(Json& json, const ReadSummary& summary);
void from_json(const Json& json, ReadSummary& summary);

}  // namespace hgcn
