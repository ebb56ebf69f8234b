#include "io/header.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/cells.hpp"

namespace hgcn {
namespace {

/// How far down a header may stand, comments aside, and how many columns are looked at.
constexpr std::size_t kRowsAboveHeader = 30;
constexpr std::size_t kColumnsJudged = 8;

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}
bool has_digit(std::string_view text) {
  return std::ranges::any_of(text, is_digit);
}
bool has_lower_case(std::string_view text) {
  return std::ranges::any_of(text, [](char letter) { return letter >= 'a' && letter <= 'z'; });
}
bool is_number(std::string_view text) {
  std::string pointed(text);
  std::ranges::replace(pointed, ',', '.');
  return has_digit(text) && parse_number(pointed);
}

/// "hsa-miR-21" as "a-aA-9": runs of small letters, capitals and digits, and the marks between.
std::string shape_of(std::string_view text) {
  std::string shape;
  for (const char letter : text) {
    const char kind = is_digit(letter)                 ? '9'
                      : letter >= 'a' && letter <= 'z' ? 'a'
                      : letter >= 'A' && letter <= 'Z' ? 'A'
                                                       : letter;
    if (!shape.ends_with(kind)) {
      shape += kind;
    }
  }
  return shape;
}

std::string_view cell_of(const SampleRow& row, std::size_t column) {
  return column < row.cells.size() ? trim(row.cells[column]) : std::string_view();
}

std::size_t filled_cells(const SampleRow& row) {
  return std::ranges::count_if(row.cells, [](const auto& cell) { return !trim(cell).empty(); });
}

std::vector<std::string> header_of(const SampleRow& row) {
  std::vector<std::string> header;
  for (const std::string& cell : row.cells) {
    header.emplace_back(trim(cell));
  }
  if (row.comment) {
    const std::size_t marks = std::min(header[0].find_first_not_of('#'), header[0].size());
    header[0] = std::string(trim(std::string_view(header[0]).substr(marks)));
    if (header[0].empty() && header.size() > 1 && row.cells[0] == "#") {
      header.erase(header.begin());  // "# a b" in a file separated by spaces.
    }
  }
  return header;
}

/// What a row is, or what one of its cells suggests. A row is never `Alike` or `OverNumbers`.
enum class Verdict { Data, Alike, Unknown, Unlike, OverNumbers, Named };

/// Tells headers from data among the rows that are not comments.
class Judge {
 public:
  Judge(std::span<const SampleRow> rows, const TableRequest& request) : request_(request) {
    for (const SampleRow& row : rows) {
      if (!row.comment) {
        rows_.push_back(&row);
      }
    }
    for (const WantedColumn& column : request.columns) {
      for (const std::string& name : column.names) {
        const std::string key = header_key(name);
        for (const std::string_view word : split(key, ' ')) {
          header_words_.emplace(word);
        }
      }
    }
  }

  const std::vector<const SampleRow*>& rows() const { return rows_; }

  /// Whether the row has one cell where most have several, as a title does.
  bool is_narrow(std::size_t row) const {
    const auto is_wide = [](const SampleRow* other) { return filled_cells(*other) > 1; };
    const auto below = std::span(rows_).subspan(row + 1);
    return !is_wide(rows_[row]) && 2 * std::ranges::count_if(below, is_wide) > std::ssize(below);
  }

  /// Whether its leading cells are all made of words such as "gene", "id" and "name".
  bool is_wholly_named(const SampleRow& row) const {
    const std::vector<std::string> cells = header_of(row);
    return is_header_word(cells[0], false) && (request_.rest || cells.size() < 2 ||
                                               cells[1].empty() || is_header_word(cells[1], false));
  }

  bool names_a_column(const SampleRow& row) const {
    return std::ranges::any_of(header_of(row),
                               [&](auto& cell) { return is_header_word(cell, false); });
  }

  Verdict verdict(std::size_t row) const {
    const SampleRow& cells = *rows_[row];
    const bool alone = row + 1 == rows_.size();
    std::map<Verdict, int> votes;
    const std::size_t judged = std::min(cells.cells.size(), kColumnsJudged);
    for (std::size_t column = 0; column < judged; ++column) {
      const std::string_view cell = cell_of(cells, column);
      if (cell.empty()) {
        continue;
      }
      const auto below = cells_below(row, column);
      const auto same = [&](std::string_view other) { return other == cell; };
      const bool leading = column < std::max<std::size_t>(request_.columns.size(), 2);
      const bool number = is_number(cell);
      // In a network, a node may recur in the other column.
      if (leading && !(request_.rest && column > 0) &&
          (std::ranges::any_of(below, same) || (request_.is_known && request_.is_known(cell)) ||
           (column < 2 && !number && std::ranges::any_of(cells_below(row, 1 - column), same)))) {
        return Verdict::Data;
      }
      ++votes[is_header_word(cell, alone) && leading ? Verdict::Named : compare(cell, below)];
    }
    if (votes[Verdict::Named] > 0 && (votes[Verdict::Data] == 0 || is_wholly_named(cells))) {
      return Verdict::Named;
    }
    if (numbers_columns(cells)) {
      return Verdict::Unlike;
    }
    const int unlike = votes[Verdict::Unlike] + votes[Verdict::OverNumbers] + votes[Verdict::Named];
    if (unlike < votes[Verdict::Data]) {
      return Verdict::Data;
    }
    // A word among words may be either, as in "Asthma,bantam" above "Gout,mir-1".
    const int alike = votes[Verdict::OverNumbers] > 0 ? 0 : votes[Verdict::Alike];
    return unlike > votes[Verdict::Data] + alike ? Verdict::Unlike : Verdict::Unknown;
  }

 private:
  /// Without those in copies of the row, which may be repeats of a header.
  std::vector<std::string_view> cells_below(std::size_t row, std::size_t column) const {
    std::vector<std::string_view> cells;
    for (const SampleRow* other : std::span(rows_).subspan(row + 1)) {
      if (!cell_of(*other, column).empty() && other->cells != rows_[row]->cells) {
        cells.push_back(cell_of(*other, column));
      }
    }
    return cells;
  }

  bool is_header_word(std::string_view cell, bool despite_digits) const {
    std::string key = header_key(cell);
    if (despite_digits) {
      std::erase_if(key, is_digit);
    }
    const auto words = split(trim(key), ' ');
    const auto is_known = [&](std::string_view word) {
      return header_words_.contains(word) ||
             (word.ends_with('s') && header_words_.contains(word.substr(0, word.size() - 1))) ||
             (word.ends_with("id") && header_words_.contains(word.substr(0, word.size() - 2)));
    };
    return is_known(words.front()) && std::ranges::all_of(words, [&](auto word) {
             return word.size() == 1 || is_known(word);
           });
  }

  /// Whether the cells after the first are 0, 1, 2... or 1, 2, 3..., as pandas heads a matrix.
  bool numbers_columns(const SampleRow& row) const {
    const std::int64_t first = cell_of(row, 1) == "0" ? 0 : 1;
    for (std::size_t column = 1; column < row.cells.size(); ++column) {
      if (cell_of(row, column) != std::to_string(first + column - 1)) {
        return false;
      }
    }
    return request_.rest && cell_of(row, 0).empty();
  }

  static Verdict compare(std::string_view cell, std::vector<std::string_view> below) {
    std::erase_if(below, is_missing);
    if (is_number(cell) || below.empty()) {
      return has_digit(cell) ? Verdict::Data : Verdict::Unknown;
    }
    if (is_missing(cell)) {
      return Verdict::Unknown;
    }
    if (std::ranges::all_of(below, is_number)) {
      return Verdict::OverNumbers;
    }
    const std::string shape = shape_of(cell);
    const bool shape_recurs =
        std::ranges::any_of(below, [&](auto other) { return shape_of(other) == shape; });
    // Gene symbols and sequences are in capitals, with digits or without.
    const bool capitals_below = std::ranges::none_of(below, has_lower_case);
    if (!has_lower_case(cell) && capitals_below) {
      return has_digit(cell) || shape_recurs ? Verdict::Data : Verdict::Unknown;
    }
    if (!has_digit(cell)) {
      const bool unlike = capitals_below || std::ranges::all_of(below, has_digit);
      return shape_recurs ? Verdict::Alike : unlike ? Verdict::Unlike : Verdict::Unknown;
    }
    constexpr std::size_t kPrefix = 4;
    const auto starts_alike = [&](auto other) {
      return other.starts_with(cell.substr(0, kPrefix));
    };
    if (shape_recurs || std::ranges::any_of(below, starts_alike)) {
      return Verdict::Data;
    }
    // Such as "protein1" or "Gene 2".
    const bool numbered = cell.size() > 2 && (cell.ends_with('1') || cell.ends_with('2')) &&
                          has_lower_case(cell) && !has_digit(cell.substr(0, cell.size() - 1)) &&
                          cell.find('-') == std::string_view::npos;
    return numbered ? Verdict::Unlike : Verdict::Unknown;
  }

  const TableRequest& request_;
  std::vector<const SampleRow*> rows_;
  std::set<std::string, std::less<>> header_words_ = {
      "id",     "identifier", "name",    "node",       "source",     "target", "from",   "to",
      "row",    "column",     "symbol",  "label",      "accession",  "term",   "entrez", "mesh",
      "gene",   "protein",    "disease", "mirna",      "microrna",   "lncrna", "rna",    "drug",
      "sample", "score",      "type",    "interactor", "description"};
};

std::optional<TableStart> gct_start(std::span<const SampleRow> rows) {
  if (rows.size() < 3 || (cell_of(rows[0], 0) != "#1.2" && cell_of(rows[0], 0) != "#1.3")) {
    return std::nullopt;
  }
  // Version 1.3 counts its columns and rows of annotations; 1.2 has one column of them.
  const auto count = [&](std::size_t column, std::int64_t otherwise, std::int64_t most) {
    return std::clamp<std::int64_t>(parse_integer(cell_of(rows[1], column)).value_or(otherwise), 0,
                                    most);
  };
  return TableStart{.header = header_of(rows[2]),
                    .header_line = rows[2].line,
                    .body = static_cast<std::size_t>(3 + count(3, 0, rows.size() - 3)),
                    .annotations = static_cast<std::size_t>(count(2, 1, rows[2].cells.size() - 1))};
}

TableStart headed_by(std::span<const SampleRow> rows, const SampleRow& header) {
  return {.header = header_of(header),
          .header_line = header.line,
          .body = static_cast<std::size_t>(&header - rows.data()) + 1};
}

/// The row that holds most of `names`, comments included; null if none holds any.
const SampleRow* row_with_names(std::span<const SampleRow> rows,
                                const std::vector<std::string>& names) {
  const SampleRow* best = nullptr;
  std::size_t most = 0;
  std::size_t rows_seen = 0;
  for (const SampleRow& row : rows) {
    if (most == names.size() || (!row.comment && ++rows_seen > kRowsAboveHeader)) {
      break;
    }
    std::set<std::string> keys;
    for (const std::string& cell : header_of(row)) {
      keys.insert(header_key(cell));
    }
    const std::size_t found =
        std::ranges::count_if(names, [&](auto& name) { return keys.contains(header_key(name)); });
    if (found > most) {
      most = found;
      best = &row;
    }
  }
  return best;
}

/// The first row after any title and notes.
std::size_t first_table_row(const Judge& judge) {
  const auto& rows = judge.rows();
  std::size_t first = 0;
  for (std::size_t row = 0; row + 1 < std::min(rows.size(), kRowsAboveHeader); ++row) {
    if (judge.verdict(row) == Verdict::Data) {
      break;
    }
    const bool gap = rows[row + 1]->line > rows[row]->line + 1;
    if ((first == row && judge.is_narrow(row)) ||
        (judge.is_wholly_named(*rows[row + 1]) && judge.verdict(row + 1) == Verdict::Named) ||
        (gap && !judge.is_wholly_named(*rows[first]) &&
         judge.verdict(row + 1) >= Verdict::Unlike)) {
      first = row + 1;
    }
  }
  return first;
}

/// A table that starts with data; a comment as wide as its rows, as CTD has, names the columns.
/// Prose may well hold one comma, so a comment of two cells has to read as a header too.
TableStart unheaded(std::span<const SampleRow> rows, const SampleRow& first, const Judge& judge) {
  TableStart start;
  for (const SampleRow& row : std::span(rows.data(), &first)) {
    if (row.comment && header_of(row).size() == first.cells.size() &&
        (first.cells.size() > 2 || judge.names_a_column(row))) {
      start = headed_by(rows, row);
    }
  }
  start.body = &first - rows.data();
  return start;
}

}  // namespace

std::string header_key(std::string_view name) {
  std::string key;
  for (const char letter : lower_case(trim(name))) {
    if (std::string_view(" \t\r\n_.-").find(letter) == std::string_view::npos) {
      key += letter;
    } else if (!key.ends_with(' ')) {
      key += ' ';
    }
  }
  return key;
}

std::size_t usual_width(std::span<const SampleRow> rows) {
  std::map<std::size_t, int> rows_by_width = {{0, 0}};
  for (const SampleRow& row : rows) {
    rows_by_width[row.cells.size()] += row.comment ? 0 : 1;
  }
  return std::ranges::max_element(rows_by_width, {}, &decltype(rows_by_width)::value_type::second)
      ->first;
}

TableStart find_start(std::span<const SampleRow> rows, const std::vector<std::string>& names,
                      const Setting& option, const TableRequest& request, const std::string& file) {
  const auto line = option.given() ? parse_integer(option.text()) : std::nullopt;
  if (line) {
    const auto row = std::ranges::find(rows, *line, &SampleRow::line);
    if (row == rows.end()) {
      option.fail("expected true, false, or the number of the header's line, counted from 1");
    }
    return headed_by(rows, *row);
  }
  if (option.given() && !option.flag()) {
    return {};
  }
  if (const auto start = gct_start(rows)) {
    return *start;
  }
  if (const SampleRow* named = row_with_names(rows, names)) {
    return headed_by(rows, *named);
  }
  const Judge judge(rows, request);
  if (judge.rows().empty()) {
    return {};
  }
  const std::size_t first = first_table_row(judge);
  const SampleRow& row = *judge.rows()[first];
  const Verdict verdict = option.given() || request.headed ? Verdict::Named : judge.verdict(first);
  if (verdict == Verdict::Data || (verdict == Verdict::Unknown && request.is_known)) {
    return unheaded(rows, row, judge);
  }
  if (verdict == Verdict::Unknown && names.empty()) {
    throw InputError(fmt::format(
        "{}:{}: cannot tell whether the row that starts with '{}' is a header or data; set "
        "`header: true` or `header: false`",
        file, row.line, printable(cell_of(row, 0))));
  }
  TableStart start = headed_by(rows, row);
  start.inferred = verdict == Verdict::Unlike;
  return start;
}

}  // namespace hgcn
