#include "io/row_filter.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "hgcn/core/text.hpp"
#include "hgcn/io/cells.hpp"

namespace hgcn {
namespace {

using Test = Condition::Test;

// Of two signs that start alike, the longer comes first.
constexpr auto kSigns = std::to_array<std::pair<std::string_view, Test>>({
    {"==", Test::Equal},
    {"!=", Test::Unequal},
    {"<=", Test::AtMost},
    {">=", Test::AtLeast},
    {"=", Test::Equal},
    {"<", Test::Less},
    {">", Test::Greater},
    {" contains ", Test::Contains},
});

std::string_view unquoted(std::string_view text) {
  text = trim(text);
  const bool quoted = text.size() >= 2 && text.front() == text.back() &&
                      (text.front() == '"' || text.front() == '\'' || text.front() == '`');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

void add_value(Condition& condition, std::string_view text, const Setting& origin) {
  const std::string_view value = unquoted(text);
  condition.values.push_back(lower_case(value));
  const auto number = parse_date(value) ? parse_date(value) : parse_number(value);
  if (number && std::isfinite(*number)) {
    condition.numbers.push_back(*number);
  } else if (condition.compares_numbers()) {
    origin.fail(fmt::format("'{}' is not a number; give several conditions as a list", value));
  }
}

/// The condition in `text`, whose column is whatever precedes the first sign.
std::optional<Condition> parse_condition(std::string_view text, const Setting& origin) {
  const auto* const sign = std::ranges::min_element(
      kSigns, {}, [&](const auto& entry) { return text.find(entry.first); });
  const std::size_t at = text.find(sign->first);
  if (at == std::string_view::npos) {
    return std::nullopt;
  }
  Condition condition{.column = std::string(unquoted(text.substr(0, at))), .test = sign->second};
  add_value(condition, text.substr(at + sign->first.size()), origin);
  return condition;
}

Condition condition_on(const std::string& column, const Setting& wanted) {
  if (!wanted.is_list()) {
    auto condition = parse_condition(" " + wanted.text(), wanted);
    if (condition && condition->column.empty()) {
      condition->column = column;
      return *condition;
    }
  }
  Condition condition{.column = column};
  for (const std::string& value : wanted.texts()) {
    add_value(condition, value, wanted);
  }
  return condition;
}

bool same_letter(char letter, char lower) {
  return (letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter) == lower;
}

}  // namespace

bool Condition::holds(double number) const {
  const double bound = numbers.front();
  return number == bound ? test == Test::AtMost || test == Test::AtLeast
                         : (number < bound) == (test == Test::Less || test == Test::AtMost);
}

bool Condition::holds(std::string_view trimmed_cell) const {
  if (test == Test::Contains) {
    return !std::ranges::search(trimmed_cell, values.front(), same_letter).empty();
  }
  const auto spells = [&](const std::string& value) {
    return std::ranges::equal(trimmed_cell, value, same_letter);
  };
  const bool equal = std::ranges::any_of(values, spells) ||
                     (!numbers.empty() &&
                      std::ranges::count(numbers, parse_number(trimmed_cell).value_or(NAN)) > 0);
  return equal == (test == Test::Equal);
}

std::vector<Condition> read_conditions(const Setting& where) {
  std::vector<Condition> conditions;
  for (const Setting& item : where.items()) {
    if (item.is_map()) {
      for (const std::string& column : item.keys()) {
        conditions.push_back(condition_on(column, item[column]));
      }
      continue;
    }
    const auto condition = parse_condition(item.text(), item);
    if (!condition || condition->column.empty()) {
      item.fail(
          "expected a column, one of == != < <= > >= contains, and a value, as in "
          "`combined_score >= 700`");
    }
    conditions.push_back(*condition);
  }
  return conditions;
}

}  // namespace hgcn
