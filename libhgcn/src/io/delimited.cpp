#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/cells.hpp"
#include "hgcn/io/limits.hpp"
#include "io/records.hpp"
#include "io/separator.hpp"

namespace hgcn {
namespace {

constexpr std::size_t kReadBytes = std::size_t{1} << 18U;

/// A record whose quotes have been read as RFC 4180 says.
struct QuotedRecord {
  enum class Fault { None, Unclosed, TextAfterQuote };

  std::string text;
  /// Where each cell ends in `text`.
  std::vector<std::size_t> ends;
  /// Its bytes in the file, without the line's end.
  std::string_view raw;
  std::int64_t inner_lines = 0;
  Fault fault = Fault::None;

  /// `rest` ends with the end of a line.
  void parse(std::string_view rest, char separator) {
    text.clear();
    ends.clear();
    inner_lines = 0;
    fault = Fault::None;
    for (std::size_t at = 0; std::ssize(ends) <= limits::kColumns; ++at) {
      const std::size_t opening = separator == ' ' ? at : rest.find_first_not_of(' ', at);
      const bool quoted = rest[opening] == '"';
      at = quoted ? opening + 1 : at;
      if (quoted && !read_quoted(rest, at)) {
        fault = Fault::Unclosed;
        return;
      }
      const std::size_t start = at;
      while (rest[at] != separator && !ends_line(rest[at])) {
        ++at;
      }
      const std::string_view plain = rest.substr(start, at - start);
      if (!quoted || !trim(plain).empty()) {
        text += plain;
        fault = quoted ? Fault::TextAfterQuote : fault;
      }
      ends.push_back(text.size());
      raw = rest.substr(0, at);
      if (ends_line(rest[at])) {
        return;
      }
    }
  }

 private:
  bool read_quoted(std::string_view rest, std::size_t& at) {
    for (; at < rest.size(); ++at) {
      if (rest[at] == '"') {
        ++at;
        if (rest[at] != '"') {
          return true;
        }
      }
      inner_lines += ends_line(rest[at]) && !(rest[at] == '\n' && rest[at - 1] == '\r');
      text += rest[at];
    }
    return false;
  }
};

class DelimitedRecords : public Records {
 public:
  /// `start` holds the first bytes, which were taken from `bytes`.
  DelimitedRecords(std::unique_ptr<Bytes> bytes, std::string start, bool quotes)
      : bytes_(std::move(bytes)),
        buffer_(std::move(start)),
        size_(buffer_.size()),
        quotes_(quotes) {}

  bool next(Record& record) override {
    if (lines_.cursor.at == lines_.end && !refill()) {
      return false;
    }
    record.line = ++lines_.line;
    record.comment = buffer_[lines_.cursor.at] == '#';
    if (!split_line(record, quotes_ && !record.comment)) {
      split_quoted(record);
    }
    if (separator == ' ' && record.cells.size() > 1) {
      std::erase(record.cells, std::string_view());
      record.cells.resize(std::max<std::size_t>(record.cells.size(), 1));
    }
    if (!record.comment && record.cells.size() > 1) {
      width_ = record.cells.size();
    }
    return true;
  }

  PlainLines* plain_lines() override { return &lines_; }

 private:
  /// Reads on until the buffer holds more whole lines than it did; false at the end of the file.
  bool refill() {
    const std::size_t known = lines_.end - lines_.cursor.at;
    buffer_.resize(size_);
    buffer_.erase(0, lines_.cursor.at);
    lines_.dropped = lines_.place();
    lines_.end = known;
    for (bool more = true; more && lines_.end == known;) {
      if (std::ssize(buffer_) > limits::kRecordBytes) {
        fail(known > 0 ? lines_.line : lines_.line + 1,
             fmt::format("a line or quoted cell is longer than the limit of {} MiB; is "
                         "this a table, and is every quote closed?",
                         limits::kRecordBytes >> 20U));
      }
      more = bytes_->append_to(buffer_, std::max(kReadBytes, buffer_.size() / 2));
      if (!more && buffer_.size() > known && !ends_line(buffer_.back())) {
        buffer_ += '\n';
      }
      // A last \r may be half of \r\n.
      const std::size_t usable = buffer_.size() - (more && buffer_.back() == '\r' ? 1 : 0);
      lines_.end = std::string_view(buffer_).substr(0, usable).find_last_of("\r\n") + 1;
    }
    size_ = buffer_.size();
    buffer_.append(kTextBlock, '\0');
    seek(0);
    return lines_.end > known;
  }

  void seek(std::size_t position) { lines_.cursor = Cursor(buffer_.data(), position, separator); }

  /// Splits one line at every separator. If `stop_at_quote`, a quote leaves the line unread.
  bool split_line(Record& record, bool stop_at_quote) {
    record.cells.clear();
    Cursor cursor = lines_.cursor;
    for (char ending = separator; ending == separator;) {
      const char* const start = &buffer_[cursor.at];
      std::string_view part;
      do {
        ending = cursor.take_cell(part);
      } while (ending == '"' && !stop_at_quote);
      if (ending == '"') {
        return false;
      }
      record.cells.emplace_back(start, part.data() + part.size());
      check_width(std::ssize(record.cells));
    }
    lines_.cursor = cursor;
    return true;
  }

  void split_quoted(Record& record) {
    using Fault = QuotedRecord::Fault;
    const bool tabs = separator == '\t';
    do {
      quoted_.parse(
          std::string_view(buffer_).substr(lines_.cursor.at, lines_.end - lines_.cursor.at),
          separator);
    } while (quoted_.fault == Fault::Unclosed &&
             (!tabs || lines_.end - lines_.cursor.at < kReadBytes) && refill());
    check_width(quoted_.ends.size());
    if (tabs && !is_quoted_tsv()) {
      split_line(record, false);
      return;
    }
    if (quoted_.fault == Fault::Unclosed ||
        (quoted_.fault == Fault::TextAfterQuote && quoted_.inner_lines > 0)) {
      fail(lines_.line, "a quote opens a cell and is not closed; close it, or remove it");
    }
    record.cells.clear();
    std::size_t start = 0;
    for (const std::size_t end : quoted_.ends) {
      record.cells.push_back(std::string_view(quoted_.text).substr(start, end - start));
      start = end;
    }
    lines_.line += quoted_.inner_lines;
    const std::size_t end = lines_.cursor.at + quoted_.raw.size();
    seek(end + (buffer_.compare(end, 2, "\r\n") == 0 ? 2 : 1));
  }

  /// Most TSV files quote nothing, so that a quote is plain text. It is taken to hide a tab or a
  /// line's end only where the row would otherwise have the wrong number of cells.
  bool is_quoted_tsv() const {
    if (quoted_.fault != QuotedRecord::Fault::None) {
      return false;
    }
    const auto is_row = [&](std::string_view line) {
      return trim(line).empty() || std::ranges::count(line, '\t') + 1 == width_;
    };
    if (quoted_.inner_lines == 0) {
      return quoted_.ends.size() == width_ || !is_row(quoted_.raw);
    }
    const char line_end = quoted_.raw.find('\n') == std::string_view::npos ? '\r' : '\n';
    return quoted_.ends.size() == width_ &&
           !std::ranges::all_of(split(quoted_.raw, line_end), is_row);
  }

  void check_width(std::int64_t cells) const {
    if (cells > limits::kColumns) {
      fail(lines_.line,
           fmt::format("more columns than the limit of {}; give the data as a long table",
                       with_commas(limits::kColumns)));
    }
  }

  [[noreturn]] void fail(std::int64_t line, const std::string& cause) const {
    throw InputError(fmt::format("{}:{}: {}", name, line, cause));
  }

  std::unique_ptr<Bytes> bytes_;
  /// `size_` bytes of text and a block of padding.
  std::string buffer_;
  std::size_t size_;
  PlainLines lines_;
  std::size_t width_ = 0;
  bool quotes_;
  QuotedRecord quoted_;
};

void refuse_other_content(std::string_view start, const std::string& name) {
  constexpr std::size_t kLooked = 64;
  const std::string opening = lower_case(trim(start).substr(0, kLooked));
  for (const char* mark : {"<!doctype", "<html", "<head", "<?xml", "<!--"}) {
    if (opening.starts_with(mark)) {
      throw InputError(name + ":1: this is a web page, not a table; download the file itself");
    }
  }
  if (opening.starts_with("version https://git-lfs")) {
    throw InputError(name + ":1: this is a Git LFS pointer; fetch the file with `git lfs pull`");
  }
  if (opening.find('\0') != std::string::npos) {
    throw InputError(name +
                     ":1: this is not UTF-8 text; if a spreadsheet saved it as Unicode "
                     "text, set `encoding: utf-16`");
  }
}

}  // namespace

std::unique_ptr<Records> text_records(std::unique_ptr<Bytes> bytes, const std::string& name,
                                      const TextFormat& format) {
  std::string start;
  bytes->append_to(start, kReadBytes);
  constexpr std::string_view kByteOrderMark = "\ufeff";
  start.erase(0, start.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  refuse_other_content(start, name);

  const bool fasta = trim(start).starts_with('>');
  char separator = fasta ? '\0' : format.separator;
  constexpr std::string_view kExcelHint = "sep=";
  constexpr std::size_t kHintEnd = kExcelHint.size() + 1;
  if (start.starts_with(kExcelHint) && start.size() > kHintEnd && ends_line(start[kHintEnd]) &&
      start.find_first_of(",;\t|") == kExcelHint.size()) {
    separator = start[kExcelHint.size()];
    start.erase(0, kHintEnd);
  } else if (!fasta && separator == 0) {
    separator = find_separator(start, format);
  }
  auto records = std::make_unique<DelimitedRecords>(std::move(bytes), std::move(start), !fasta);
  records->name = name;
  records->separator = separator;
  return fasta ? fasta_records(std::move(records)) : std::move(records);
}

}  // namespace hgcn
