#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "hgcn/io/frame.hpp"

namespace hgcn {

/// Text as a TSV cell that stays text in a spreadsheet, and that `Table` reads back as the same
/// node: a formula's first character gets an apostrophe before it, and tabs and quotes are quoted.
std::string tsv_cell(std::string_view text);

/// Writes frames with the same columns as one TSV table. Whole numbers have no point; others have
/// the fewest digits that give back their float32 or, if they are none, their float64. Missing
/// values are empty cells.
class TsvWriter {
 public:
  explicit TsvWriter(std::function<void(std::string_view)> sink) : sink_(std::move(sink)) {}

  /// The first block also gives the header.
  void write(const Frame& block);

 private:
  std::function<void(std::string_view)> sink_;
  bool headed_ = false;
};

std::string to_tsv(const Frame& frame);
/// Writes it atomically.
void save_tsv(const Frame& frame, const std::filesystem::path& file);

/// How many characters UTF-8 text has, for lining it up.
std::size_t characters(std::string_view text);

/// A table for a terminal: text to the left, and numbers to the right. A column with any fraction
/// shows `decimals` places.
std::string format_table(const Frame& frame, int decimals = 3);

}  // namespace hgcn
