#pragma once

#include <optional>
#include <string_view>

#include "hgcn/core/setting.hpp"

namespace hgcn {

/// Reads the numeric cells of one table.
class NumberReader {
 public:
  NumberReader() = default;
  /// `decimal` is the table's option. Without it, only a file with semicolons has decimal commas.
  NumberReader(const Setting& decimal, char separator);

  /// Nothing for a missing value. Throws `InputError`, without a place, unless it is finite.
  std::optional<double> read(std::string_view trimmed_cell);

 private:
  std::optional<double> parse(std::string_view cell);

  bool commas_ = false;
  /// The decimal mark of the numbers so far; 0 before the first.
  char mark_ = 0;
};

}  // namespace hgcn
