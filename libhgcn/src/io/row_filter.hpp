#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hgcn/core/setting.hpp"

namespace hgcn {

/// One condition of a `where:` option.
struct Condition {
  enum class Test { Equal, Unequal, Contains, Less, AtMost, Greater, AtLeast };

  /// A name or a position from 1.
  std::string column;
  Test test = Test::Equal;
  /// In lower case. `Equal` holds for any of them.
  std::vector<std::string> values;
  /// Those of `values` that are numbers or dates.
  std::vector<double> numbers;

  bool compares_numbers() const { return test >= Test::Less; }
  bool holds(double number) const;
  bool holds(std::string_view trimmed_cell) const;
};

/// Reads "COLUMN TEST VALUE", a map of columns to values, or a list of either.
std::vector<Condition> read_conditions(const Setting& where);

}  // namespace hgcn
