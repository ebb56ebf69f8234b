#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hgcn/io/table.hpp"

namespace hgcn {

/// One of the first rows of a table, kept while its layout is worked out. Blank rows are not kept.
struct SampleRow {
  std::vector<std::string> cells;
  std::int64_t line = 0;
  bool comment = false;
};

/// Where a table starts among its first rows.
struct TableStart {
  /// Trimmed; empty if it has no header.
  std::vector<std::string> header;
  std::int64_t header_line = 0;
  /// The first row that may be data.
  std::size_t body = 0;
  /// Whether the header was told only by looking unlike the rows below.
  bool inferred = false;
  /// The columns after the first that describe a GCT file's rows.
  std::size_t annotations = 0;
};

/// A header for comparing: in lower case, with its words joined by single spaces.
std::string header_key(std::string_view name);

/// The number of cells that most of these rows have, comments aside.
std::size_t usual_width(std::span<const SampleRow> rows);

/// Finds the header, if any. `names` are the columns that the config asks for by name and `option`
/// is its `header:`. Throws `InputError` if it cannot be told whether the first row is data.
TableStart find_start(std::span<const SampleRow> rows, const std::vector<std::string>& names,
                      const Setting& option, const TableRequest& request, const std::string& file);

}  // namespace hgcn
