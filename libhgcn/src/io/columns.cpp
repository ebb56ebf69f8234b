#include "io/columns.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/cells.hpp"

namespace hgcn {
namespace {

bool is_called(const WantedColumn& wanted, const std::string& key) {
  return std::ranges::any_of(wanted.names, [&](auto& name) { return header_key(name) == key; });
}

/// Whether a column with this header may well hold nodes of the wanted type.
bool may_hold(const WantedColumn& wanted, const std::string& key) {
  return wanted.nodes &&
         (key.ends_with("id") || key.find(header_key(wanted.names[0])) != std::string::npos);
}

/// Whether the header is the wanted type's name, alone or as in "mirna_id" and "Gene symbol".
bool names_type(const WantedColumn& wanted, std::string_view key) {
  const std::string type = header_key(wanted.names[0]);
  if (!wanted.nodes || !key.starts_with(type)) {
    return false;
  }
  const std::string_view rest =
      key.substr(std::min(key.size(), key.find_first_not_of(' ', type.size())));
  return rest.empty() || rest == "id" || rest == "name" || rest == "symbol";
}

/// Whether the headers of two columns of nodes say that they stand the other way round.
bool are_crossed(std::span<const WantedColumn> wanted, const std::string& first,
                 const std::string& second) {
  return wanted.size() > 1 && wanted[0].nodes && wanted[1].nodes &&
         (names_type(wanted[1], first) || names_type(wanted[0], second)) &&
         !names_type(wanted[0], first) && !names_type(wanted[1], second);
}

}  // namespace

ColumnFinder::ColumnFinder(const TableStart& start, std::span<const SampleRow> body,
                           std::string place)
    : start_(start),
      body_(body),
      place_(std::move(place)),
      width_(start.header.empty() ? usual_width(body) : start.header.size()) {}

std::string ColumnFinder::key(std::size_t column) const {
  return start_.header.empty() ? "" : header_key(start_.header[column]);
}

std::size_t ColumnFinder::find(const std::string& column) const {
  if (const auto position = parse_integer(column)) {
    if (*position < 1 || *position > static_cast<std::int64_t>(width_)) {
      fail(fmt::format("there is no column {}; positions count from 1", *position));
    }
    return *position - 1;
  }
  const std::string wanted = header_key(column.starts_with('#') ? column.substr(1) : column);
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < start_.header.size(); ++i) {
    if (key(i) == wanted || start_.header[i] == column) {
      found.push_back(i);
    }
  }
  if (found.size() > 1) {
    fail(fmt::format("several columns are called '{}'; give a position instead", column));
  }
  if (found.empty()) {
    fail(fmt::format("there is no column '{}'", column));
  }
  return found.front();
}

bool ColumnFinder::is_empty(std::size_t column) const {
  return key(column).empty() && std::ranges::all_of(body_, [&](const SampleRow& row) {
           return row.comment || column >= row.cells.size() || trim(row.cells[column]).empty();
         });
}

bool ColumnFinder::holds_words(std::size_t column) const {
  int words = 0;
  for (const SampleRow& row : body_) {
    const std::string cell =
        row.comment || column >= row.cells.size() ? "" : lower_case(trim(row.cells[column]));
    if (!is_missing(cell)) {
      if (cell[0] < 'a' || cell[0] > 'z' || parse_number(cell) || cell == "true" ||
          cell == "false") {
        return false;
      }
      ++words;
    }
  }
  return words > 1 && !key(column).empty();
}

/// As the unnamed first column that pandas and R write does.
bool ColumnFinder::numbers_rows(std::size_t column) const {
  return !start_.header.empty() && (key(column).empty() || key(column) == "unnamed: 0") &&
         std::ranges::all_of(body_, [&](const SampleRow& row) {
           return row.comment || (column < row.cells.size() && parse_integer(row.cells[column]));
         });
}

std::vector<std::size_t> ColumnFinder::usable_columns(const TableRequest& request) const {
  std::vector<std::size_t> usable;
  for (std::size_t column = 0; column < width_; ++column) {
    if ((column == 0 || column > start_.annotations) && !is_empty(column)) {
      usable.push_back(column);
    }
  }
  // In a table of numbers, numbers in the first column are identifiers unless names follow.
  const bool spare = request.rest
                         ? usable.size() > 2 && may_hold(request.columns[0], key(usable[1]))
                         : std::ssize(usable) > request.required_columns();
  if (spare && numbers_rows(usable.front())) {
    usable.erase(usable.begin());
  }
  return usable;
}

std::vector<std::size_t> ColumnFinder::by_default(const TableRequest& request) const {
  std::vector<std::size_t> free = usable_columns(request);
  const auto& wanted = request.columns;
  if (free.size() > 1 && are_crossed(wanted, key(free[0]), key(free[1]))) {
    std::swap(free[0], free[1]);
  }
  const std::vector<std::size_t> leading = free;
  std::vector<std::optional<std::size_t>> found(wanted.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const auto is_named = [&](std::size_t column) { return is_called(wanted[i], key(column)); };
    auto column = i < leading.size() ? std::ranges::find(free, leading[i]) : free.end();
    const bool fits =
        column != free.end() &&
        (is_named(*column) || (may_hold(wanted[i], key(*column)) && key(*column) != "id"));
    column = fits ? column : std::ranges::find_if(free, is_named);
    if (column != free.end()) {
      found[i] = *column;
      free.erase(column);
    }
  }
  std::vector<std::size_t> chosen;
  auto next_free = free.begin();
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (found[i] || next_free != free.end()) {
      chosen.push_back(found[i] ? *found[i] : *next_free++);
    } else if (!wanted[i].optional) {
      fail(
          fmt::format("too few columns to give the {}; if the cells were not told apart, set "
                      "`separator:`",
                      wanted[i].names[0]));
    }
  }
  if (request.rest) {
    chosen.insert(chosen.end(), next_free, free.end());
  }
  return chosen;
}

std::vector<std::size_t> ColumnFinder::choose(const Setting& given,
                                              const TableRequest& request) const {
  if (!given.given()) {
    return by_default(request);
  }
  std::vector<std::size_t> chosen;
  for (const std::string& column : given.texts()) {
    if (std::ranges::count(chosen, find(column)) > 0) {
      given.fail(fmt::format("column '{}' is given twice", column));
    }
    chosen.push_back(find(column));
  }
  const auto& wanted = request.columns;
  if (std::ssize(chosen) < request.required_columns() ||
      (chosen.size() > wanted.size() && !request.rest)) {
    std::vector<std::string> names(wanted.size());
    std::ranges::transform(wanted, names.begin(), [](auto& column) { return column.names[0]; });
    given.fail(fmt::format("expected a column for each of: {}", fmt::join(names, ", ")));
  }
  if (request.rest && chosen.size() == 1) {
    for (const std::size_t column : usable_columns(request)) {
      if (column != chosen.front()) {
        chosen.push_back(column);
      }
    }
  }
  return chosen;
}

void ColumnFinder::fail(const std::string& cause) const {
  constexpr std::size_t kListed = 60;
  const bool headed = !start_.header.empty();
  const auto first = std::ranges::find(body_, false, &SampleRow::comment);
  std::vector<std::string> cells = headed || first == body_.end() ? start_.header : first->cells;
  cells.resize(std::min(cells.size(), kListed));
  std::ranges::transform(cells, cells.begin(), [](auto& cell) { return printable(cell); });
  throw InputError(fmt::format("{}: {}. {}: '{}'", place_, cause,
                               headed ? "The columns are" : "There is no header; the first row is",
                               fmt::join(cells, "', '")));
}

}  // namespace hgcn
