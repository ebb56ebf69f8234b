#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/header.hpp"

namespace hgcn {

/// Finds the columns of a table, counted from 0, in its header and first rows.
class ColumnFinder {
 public:
  /// `place` starts each message. The arguments must outlive this.
  ColumnFinder(const TableStart& start, std::span<const SampleRow> body, std::string place);

  std::size_t width() const { return width_; }
  /// The column with this name, or at this position from 1.
  std::size_t find(const std::string& column) const;
  /// The columns that `given` lists. Without it they are the leading ones, unless the header
  /// clearly puts them elsewhere.
  std::vector<std::size_t> choose(const Setting& given, const TableRequest& request) const;

  /// Whether a named column has words in several of the first rows, and nothing like a number.
  bool holds_words(std::size_t column) const;

 private:
  std::string key(std::size_t column) const;
  std::vector<std::size_t> usable_columns(const TableRequest& request) const;
  std::vector<std::size_t> by_default(const TableRequest& request) const;
  bool is_empty(std::size_t column) const;
  bool numbers_rows(std::size_t column) const;
  [[noreturn]] void fail(const std::string& cause) const;

  const TableStart& start_;
  std::span<const SampleRow> body_;
  std::string place_;
  std::size_t width_;
};

}  // namespace hgcn
