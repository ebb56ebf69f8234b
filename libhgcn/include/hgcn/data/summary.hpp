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
  /// Rows that repeat earlier ones.
  std::int64_t merged = 0;
  /// Rows left out by `where:` or `require:`, or for want of an identifier.
  std::int64_t filtered = 0;
  /// Rows about nodes that are not in the study, or not in a `map:`.
  std::int64_t unmatched = 0;
  std::vector<std::string> merged_examples;
  std::vector<std::string> filtered_examples;
  std::vector<std::string> unmatched_examples;
  /// How it was read, and what was joined or filled in.
  std::vector<std::string> notes;
};

/// One part of the study, such as 390 "disease nodes" or 7,040 "links".
struct StudyCount {
  std::string what;
  std::int64_t count = 0;
};

/// How many of the nodes of one type a side file says something about.
struct Coverage {
  std::string role;
  std::string type;
  std::int64_t covered = 0;
  std::int64_t nodes = 0;
};

/// What was read, merged and dropped, and how the files overlap.
struct ReadSummary {
  std::vector<FileSummary> files;
  /// Whether the config says that its data are simulated. Every result repeats it.
  bool simulated = false;
  std::vector<StudyCount> counts;
  std::vector<Coverage> coverage;
  /// What the user should look at, as sentences.
  std::vector<std::string> warnings;
  /// What would stop a run. Only `inspect_study` returns a summary that has any.
  std::vector<std::string> problems;
};

/// The text that `hgcn check` prints.
std::string format_summary(const ReadSummary& summary);

void to_json(Json& json, const ReadSummary& summary);
void from_json(const Json& json, ReadSummary& summary);

}  // namespace hgcn
