#include "hgcn/data/summary.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "hgcn/core/text.hpp"

namespace hgcn {
namespace {

/// Calls `field(name, member)` for each member, so that writing and reading cannot drift apart.
template <class Part, class Field>
void each_field(Part& part, const Field& field) {
  using Kind = std::remove_const_t<Part>;
  if constexpr (std::is_same_v<Kind, FileSummary>) {
    field("role", part.role);
    field("file", part.file);
    field("checksum", part.checksum);
    field("rows", part.rows);
    field("kept", part.kept);
    field("merged", part.merged);
    field("filtered", part.filtered);
    field("unmatched", part.unmatched);
    field("merged_examples", part.merged_examples);
    field("filtered_examples", part.filtered_examples);
    field("unmatched_examples", part.unmatched_examples);
    field("notes", part.notes);
  } else if constexpr (std::is_same_v<Kind, StudyCount>) {
    field("what", part.what);
    field("count", part.count);
  } else if constexpr (std::is_same_v<Kind, Coverage>) {
    field("role", part.role);
    field("type", part.type);
    field("covered", part.covered);
    field("nodes", part.nodes);
  } else {
    field("files", part.files);
    field("simulated", part.simulated);
    field("counts", part.counts);
    field("coverage", part.coverage);
    field("warnings", part.warnings);
    field("problems", part.problems);
  }
}

template <class Value>
Json written(const Value& value) {
  if constexpr (std::is_aggregate_v<Value>) {
    Json json;
    each_field(value, [&](const char* name, const auto& member) { json[name] = written(member); });
    return json;
  } else if constexpr (std::is_constructible_v<Json, Value>) {
    return value;
  } else {
    Json json = Json::array();
    for (const auto& item : value) {
      json.push_back(written(item));
    }
    return json;
  }
}

template <class Value>
void read(const Json& json, Value& value) {
  if constexpr (std::is_aggregate_v<Value>) {
    each_field(value, [&](const char* name, auto& member) {
      if (json.contains(name)) {
        read(json[name], member);
      }
    });
  } else if constexpr (std::is_constructible_v<Json, Value>) {
    json.get_to(value);
  } else {
    for (const Json& item : json) {
      read(item, value.emplace_back());
    }
  }
}

std::string format_file(const FileSummary& file) {
  std::string text = fmt::format(
      "  {}: {}\n    {} rows: {} kept, {} merged, {} filtered, {} unmatched\n", file.role,
      file.file, with_commas(file.rows), with_commas(file.kept), with_commas(file.merged),
      with_commas(file.filtered), with_commas(file.unmatched));
  for (const std::string& note : file.notes) {
    text += fmt::format("    {}\n", note);
  }
  const auto add_examples = [&](const char* fate, const std::vector<std::string>& examples) {
    if (!examples.empty()) {
      text += fmt::format("    {}, such as {}\n", fate, fmt::join(examples, "; "));
    }
  };
  add_examples("merged", file.merged_examples);
  add_examples("filtered", file.filtered_examples);
  add_examples("unmatched", file.unmatched_examples);
  return text;
}

std::string format_list(const std::string& title, const std::vector<std::string>& lines) {
  return lines.empty() ? "" : fmt::format("\n{}\n  {}\n", title, fmt::join(lines, "\n  "));
}

}  // namespace

std::string format_summary(const ReadSummary& summary) {
  std::string text = summary.simulated ? "These data are simulated.\n\nFiles\n" : "Files\n";
  for (const FileSummary& file : summary.files) {
    text += format_file(file);
  }
  std::vector<std::string> counts;
  for (const StudyCount& part : summary.counts) {
    counts.push_back(fmt::format("{:>10} {}", with_commas(part.count), part.what));
  }
  std::size_t role_width = 0;
  for (const Coverage& part : summary.coverage) {
    role_width = std::max(role_width, part.role.size());
  }
  std::vector<std::string> coverage;
  for (const Coverage& part : summary.coverage) {
    coverage.push_back(fmt::format("{:<{}}  {} of {} {} nodes ({:.0f}%)", part.role, role_width,
                                   with_commas(part.covered), with_commas(part.nodes), part.type,
                                   100.0 * part.covered / std::max<std::int64_t>(part.nodes, 1)));
  }
  return text + format_list("Study", counts) + format_list("Coverage", coverage) +
         format_list("Warnings", summary.warnings) +
         format_list("What would stop a run", summary.problems);
}

void to_json(Json& json, const ReadSummary& summary) {
  json = written(summary);
}

void from_json(const Json& json, ReadSummary& summary) {
  summary = {};
  read(json, summary);
}

}  // namespace hgcn
