#include "hgcn/io/table.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/cells.hpp"
#include "io/columns.hpp"
#include "io/numbers.hpp"
#include "io/records.hpp"
#include "io/row_filter.hpp"

namespace hgcn {
namespace {

constexpr std::size_t kSampleRows = 1000;
constexpr std::size_t kSampleBytes = std::size_t{16} << 20U;
constexpr std::int64_t kBatchesBetweenChecks = 256;

inline bool is_blank(std::span<const std::string_view> cells) {
  const std::string_view first = cells.front();
  return (first.empty() || first.front() <= ' ' || first.front() > '~') &&
         std::ranges::all_of(cells, [](std::string_view cell) { return trim(cell).empty(); });
}

std::vector<std::string> allowed_keys(const TableRequest& request) {
  std::vector<std::string> keys = {"file",    "columns",  "where", "header", "separator",
                                   "decimal", "encoding", "sheet", "member"};
  keys.insert(keys.end(), request.column_keys.begin(), request.column_keys.end());
  keys.insert(keys.end(), request.other_keys.begin(), request.other_keys.end());
  return keys;
}

}  // namespace

std::int64_t TableRequest::required_columns() const {
  return std::ranges::count(columns, false, &WantedColumn::optional);
}

Setting file_option(const Setting& source, const std::string& key) {
  return source.is_map() ? source[key] : Setting();
}

class Table::Reader {
 public:
  Reader(Table& table, const Setting& source, const TableRequest& request, const InputPlace& place)
      : row_(table.row_),
        positions_(table.positions_),
        context_(place.context),
        conditions_(read_conditions(file_option(source, "where"))) {
    if (source.is_map()) {
      source.allow_keys(allowed_keys(request));
    }
    const bool one_column = !request.rest && request.required_columns() == 1;
    records_ = open_records(source, place, one_column, checksum_);
    numbers_ = NumberReader(file_option(source, "decimal"), records_->separator);
    take_sample();
    find_header(source, request);
    find_columns(source, request);
  }

  /// Leaves `batch` empty only at the end.
  void read_batch(std::vector<Row>& batch) {
    batch.clear();
    while (batch.empty()) {
      if (++batches_ % kBatchesBetweenChecks == 0) {
        context_.check_cancelled();
      }
      const std::size_t plain = read_block();
      for (std::size_t i = 0; i < plain; ++i) {
        const Row row{&block_.cells[i * width_], block_.line + static_cast<std::int64_t>(i)};
        if (!is_blank({row.cells, width_}) && keeps(row)) {
          batch.push_back(row);
        }
      }
      if (plain > 0) {
        continue;
      }
      if (!next_record()) {
        if (filtered_.count == rows_) {
          fail_without_rows();
        }
        return;
      }
      comments_ += record_.comment ? 1 : 0;
      if (!record_.comment && !is_blank(record_.cells)) {
        fit_width();
        if (keeps({record_.cells.data(), record_.line})) {
          batch.push_back(row_);
        }
      }
    }
  }

  PlainLines* lend_lines() {
    lending_ = conditions_.empty() && unread_lines() != nullptr;
    return lending_ ? unread_lines() : nullptr;
  }
  void skip(std::int64_t bytes, std::int64_t rows) {
    context_.check_cancelled();
    PlainLines& lines = *unread_lines();
    lines.cursor.seek(lines.cursor.at + bytes);
    lines.line += rows;
    rows_ += rows;
  }
  std::size_t width() const { return width_; }
  std::string_view first_header() const { return first_header_; }

  const std::string& name() const { return records_->name; }
  std::string_view header(std::size_t position) const {
    return start_.header.empty() ? std::string_view() : start_.header[position];
  }

  void show_header() {
    if (start_.header.empty()) {
      throw InputError(name() + ": a matrix needs names in its first row");
    }
    record_.cells.assign(start_.header.begin(), start_.header.end());
    row_ = {record_.cells.data(), start_.header_line};
  }

  std::string_view text(std::size_t position) const {
    const std::string_view cell = trim(row_.cells[position]);
    if (!is_text(cell)) {
      fail(position, fmt::format("'{}' is not UTF-8 text; name the file's encoding, as in "
                                 "`encoding: windows-1252`",
                                 printable(cell)));
    }
    return cell;
  }

  std::optional<double> number(std::size_t position) {
    try {
      return numbers_.read(trim(row_.cells[position]));
    } catch (const InputError& error) {
      fail(position, error.what());
    }
  }

  TableAccount account() const {
    TableAccount account{.checksum = checksum_.hex(), .rows = rows_, .filtered = filtered_};
    account.notes.push_back(describe_columns());
    account.notes.insert(account.notes.end(), notes_.begin(), notes_.end());
    if (titles_ + comments_ > 0) {
      account.notes.push_back(
          fmt::format("title and comment lines passed over: {}", with_commas(titles_ + comments_)));
    }
    return account;
  }

  [[noreturn]] void fail(std::size_t position, const std::string& cause) const {
    const std::string column = header(position).empty() || row_.line == start_.header_line
                                   ? ""
                                   : fmt::format(" ('{}')", printable(header(position)));
    throw InputError(
        fmt::format("{}:{}: column {}{}: {}", name(), row_.line, position + 1, column, cause));
  }

 private:
  void take_sample() {
    std::size_t bytes = 0;
    for (std::size_t rows = 0; rows < kSampleRows && bytes < kSampleBytes;) {
      if (!records_->next(record_)) {
        break;
      }
      if (!is_blank(record_.cells)) {
        sample_.push_back(
            {{record_.cells.begin(), record_.cells.end()}, record_.line, record_.comment});
        rows += record_.comment ? 0 : 1;
        for (const std::string_view cell : record_.cells) {
          bytes += cell.size() + sizeof(std::string);
        }
      }
    }
    if (sample_.empty()) {
      throw InputError(name() + ": it is empty; download or save it again");
    }
  }

  void find_header(const Setting& source, const TableRequest& request) {
    if (!records_->header.empty()) {
      start_.header = records_->header;
      return;
    }
    std::vector<std::string> names = file_option(source, "columns").texts();
    for (const std::string& key : request.column_keys) {
      std::ranges::copy(file_option(source, key).texts(), std::back_inserter(names));
    }
    std::ranges::transform(conditions_, std::back_inserter(names), &Condition::column);
    std::erase_if(names,
                  [](const std::string& column) { return parse_integer(column).has_value(); });
    start_ = find_start(sample_, names, file_option(source, "header"), request, name());
    replayed_ = start_.body;
    titles_ = start_.body - (start_.header.empty() ? 0 : 1);

    // R heads a table with row names by one cell too few.
    const auto has_row_name = [&](const SampleRow& row) {
      return row.comment || row.cells.size() == start_.header.size() + 1;
    };
    const auto fills_last = [](const SampleRow& row) { return !trim(row.cells.back()).empty(); };
    const auto body = std::span(sample_).subspan(start_.body);
    if (start_.header.size() > (request.rest ? 0 : 1) && records_->separator != 0 &&
        std::ranges::all_of(body, has_row_name) && std::ranges::any_of(body, fills_last) &&
        (request.rest || std::ranges::all_of(body, [](const SampleRow& row) {
           return row.comment || parse_integer(row.cells[0]);
         }))) {
      start_.header.insert(start_.header.begin(), "");
    }
  }

  void find_columns(const Setting& source, const TableRequest& request) {
    const auto body = std::span(sample_).subspan(start_.body);
    const auto first = std::ranges::find(body, false, &SampleRow::comment);
    if (first == body.end()) {
      fail_without_rows();
    }
    const std::int64_t line = start_.header.empty() ? first->line : start_.header_line;
    const ColumnFinder finder(start_, body, line > 0 ? fmt::format("{}:{}", name(), line) : name());
    width_ = finder.width();
    positions_ = finder.choose(file_option(source, "columns"), request);
    if (request.rest && request.columns.size() == 1 &&
        file_option(source, "columns").items().size() < 2) {
      pass_over_words(finder);
    }
    for (std::size_t i = 0; i < positions_.size(); ++i) {
      if (i >= request.columns.size() || !request.columns[i].optional) {
        needed_ = std::max(needed_, positions_[i] + 1);
      }
    }
    for (const std::string& key : request.column_keys) {
      if (const Setting column = file_option(source, key); column.given()) {
        positions_.push_back(finder.find(column.text()));
      }
    }
    for (const Condition& condition : conditions_) {
      condition_positions_.push_back(finder.find(condition.column));
    }
    if (start_.header_line > 0) {
      first_header_ = header(positions_.front());
    }
  }

  /// Tables of numbers often carry a gene's symbol or a remark beside the identifier.
  void pass_over_words(const ColumnFinder& finder) {
    std::vector<std::size_t> kept;
    std::vector<std::string> notes;
    for (const std::size_t at : positions_) {
      if (kept.empty() || !finder.holds_words(at)) {
        kept.push_back(at);
      } else if (notes.size() < Tally::kExamples) {
        notes.push_back(
            fmt::format("column '{}' holds only words and was passed over", printable(header(at))));
      }
    }
    if (kept.size() > 1) {
      positions_ = std::move(kept);
      notes_ = std::move(notes);
    }
  }

  PlainLines* unread_lines() const {
    return replayed_ < sample_.size() ? nullptr : records_->plain_lines();
  }

  /// Splits as many lines as are quick to split into `block_`; often none.
  std::size_t read_block() {
    constexpr std::size_t kCellsInBlock = 1024;
    PlainLines* const lines = unread_lines();
    if (lines == nullptr) {
      return 0;
    }
    // A caller that reads lines by itself has stopped at one, and will take those after it.
    const std::size_t most = lending_ ? 1 : std::max<std::size_t>(kCellsInBlock / width_, 1);
    block_.cells.resize(most * width_);
    block_.line = lines->line + 1;
    const auto place = [cells = block_.cells.data(), width = width_](std::size_t row) {
      return std::span(cells + (row * width), width);
    };
    return lines->read_while(most, place, [](std::size_t /*row*/) { return true; });
  }

  bool next_record() {
    if (replayed_ == sample_.size()) {
      return records_->next(record_);
    }
    const SampleRow& row = sample_[replayed_++];
    record_.cells.assign(row.cells.begin(), row.cells.end());
    record_.line = row.line;
    record_.comment = row.comment;
    return true;
  }

  /// A sheet leaves out empty cells. In text, a wrong count means that cells have shifted.
  void fit_width() {
    const std::size_t cells = record_.cells.size();
    const bool shifts = records_->separator != '\t' || !start_.header.empty();
    const bool too_many =
        cells > width_ && shifts && !is_blank(std::span(record_.cells).subspan(width_));
    if (records_->separator != 0 && (cells < needed_ || too_many)) {
      throw InputError(fmt::format(
          "{}:{}: the row that starts with '{}' has {} cells, but the table has {} columns; {}",
          name(), record_.line, printable(record_.cells.front()), cells, width_,
          too_many ? "put quotes around a cell that holds the separator"
                   : "complete the row, or remove it"));
    }
    record_.cells.resize(width_);
  }

  bool keeps(Row row) {
    row_ = row;
    ++rows_;
    const std::string_view first = row.cells[positions_.front()];
    const bool like_header = !first.empty() && first.size() == first_header_.size() &&
                             first.front() == first_header_.front() && first == first_header_;
    return !(like_header && repeats_header()) && (conditions_.empty() || passes_conditions());
  }

  bool repeats_header() {
    const auto same = [&](std::size_t at) { return trim(row_.cells[at]) == header(at); };
    if (std::ranges::all_of(positions_, same)) {
      filtered_.add([&] { return fmt::format("line {}: the header again", row_.line); });
      return true;
    }
    if (start_.inferred) {
      fail(positions_.front(),
           fmt::format("'{}' also stands in line {}, which looks like a header; set `header: true` "
                       "or `header: false`",
                       printable(first_header_), start_.header_line));
    }
    return false;
  }

  bool passes_conditions() {
    for (std::size_t i = 0; i < conditions_.size(); ++i) {
      const std::size_t position = condition_positions_[i];
      if (!holds(conditions_[i], position)) {
        filtered_.add([&] {
          return fmt::format("line {}: {} is '{}'", row_.line, conditions_[i].column,
                             printable(trim(row_.cells[position])));
        });
        return false;
      }
    }
    return true;
  }

  bool holds(const Condition& condition, std::size_t position) {
    if (!condition.compares_numbers()) {
      return condition.holds(text(position));
    }
    auto value = parse_date(trim(row_.cells[position]));
    value = value ? value : number(position);
    return value && condition.holds(*value);
  }

  std::string describe_columns() const {
    constexpr std::size_t kListed = 4;
    std::vector<std::string> columns;
    for (const std::size_t at : std::span(positions_).first(std::min(positions_.size(), kListed))) {
      columns.push_back(header(at).empty() ? std::to_string(at + 1)
                                           : fmt::format("'{}'", printable(header(at))));
    }
    return fmt::format(
        "columns {}{}{}", fmt::join(columns, ", "),
        positions_.size() > kListed ? fmt::format(" and {} more", positions_.size() - kListed) : "",
        start_.header.empty()    ? "; no header"
        : start_.header_line > 0 ? fmt::format("; header in line {}", start_.header_line)
                                 : "");
  }

  [[noreturn]] void fail_without_rows() const {
    if (rows_ > 0) {
      throw InputError(fmt::format("{}: `where:` keeps none of its {} rows ({}); check the values",
                                   name(), with_commas(rows_),
                                   fmt::join(filtered_.examples, "; ")));
    }
    throw InputError(name() +
                     ": it has a header or comments but no rows; download or save it again, or "
                     "set `header: false`");
  }

  Row& row_;
  std::vector<std::size_t>& positions_;
  const Context& context_;
  std::vector<Condition> conditions_;
  std::vector<std::size_t> condition_positions_;
  Checksum checksum_;
  std::unique_ptr<Records> records_;

  Record record_;
  Record block_;
  std::vector<SampleRow> sample_;
  std::size_t replayed_ = 0;
  bool lending_ = false;
  TableStart start_;
  std::string_view first_header_;
  std::size_t width_ = 0;
  /// The cells that a row of text must have.
  std::size_t needed_ = 0;
  NumberReader numbers_;

  std::int64_t batches_ = 0;
  std::int64_t rows_ = 0;
  std::int64_t titles_ = 0;
  std::int64_t comments_ = 0;
  Tally filtered_;
  std::vector<std::string> notes_;
};

Table::Table(const Setting& source, const TableRequest& request, const InputPlace& place)
    : reader_(std::make_unique<Reader>(*this, source, request, place)) {}
Table::~Table() = default;

bool Table::read_batch() {
  reader_->read_batch(batch_);
  next_ = 0;
  return !batch_.empty();
}
Table::Shortcut Table::shortcut() {
  PlainLines* const lines = next_ < batch_.size() ? nullptr : reader_->lend_lines();
  return {lines, reader_->width(), positions_, reader_->first_header()};
}
void Table::skip(std::int64_t bytes, std::int64_t rows) {
  reader_->skip(bytes, rows);
}
std::string_view Table::header(std::size_t column) const {
  return reader_->header(positions_[column]);
}
std::string_view Table::text(std::size_t column) const {
  return reader_->text(positions_[column]);
}
std::optional<double> Table::number(std::size_t column) const {
  return reader_->number(positions_[column]);
}
const std::string& Table::name() const {
  return reader_->name();
}
void Table::show_header() {
  reader_->show_header();
}
TableAccount Table::account() const {
  return reader_->account();
}
void Table::fail(std::size_t column, const std::string& cause) const {
  reader_->fail(positions_[column], cause);
}

}  // namespace hgcn
