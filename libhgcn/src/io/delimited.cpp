#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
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
constexpr std::size_t kBlock = 64;

bool ends_line(char letter) {
  return letter == '\n' || letter == '\r';
}

/// One bit for each of `kBlock` bytes, set where it is a separator, a quote or a line's end.
std::uint64_t special_bits(const char* block, char separator) {
  static_assert(std::endian::native == std::endian::little);
  std::array<std::uint8_t, kBlock> flags{};
  for (std::size_t i = 0; i < kBlock; ++i) {
    const char letter = block[i];
    flags[i] = (letter == separator) + (letter == '"') + (letter == '\n') + (letter == '\r');
  }
  // The product gathers the low bits of eight bytes into the top one.
  constexpr std::uint64_t kGather = 0x0102040810204080;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < kBlock; i += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, &flags[i], sizeof eight);
    bits |= (eight * kGather >> 56U) << i;
  }
  return bits;
}

/// Steps from one special byte to the next, in text that has a line's end ahead and is padded.
struct Cursor {
  Cursor() = default;
  Cursor(const char* bytes, std::size_t position, char mark)
      : at(position),
        text_(bytes),
        block_(position),
        bits_(special_bits(bytes + position, mark)),
        separator_(mark) {}

  /// Moves past the text up to the next special byte, and returns that byte.
  char take_cell(std::string_view& cell) {
    const std::size_t end = next_special();
    cell = {text_ + at, end - at};
    at = end + 1;
    if (text_[end] == '\r' && text_[at] == '\n') {
      at = next_special() + 1;
    }
    return text_[end];
  }

  std::size_t at = 0;

 private:
  std::size_t next_special() {
    while (bits_ == 0) {
      bits_ = special_bits(text_ + (block_ += kBlock), separator_);
    }
    return block_ + std::countr_zero(std::exchange(bits_, bits_ & (bits_ - 1)));
  }

  const char* text_ = nullptr;
  /// `bits_` marks the special bytes not yet passed, in the block that starts at `block_`.
  std::size_t block_ = 0;
  std::uint64_t bits_ = 0;
  char separator_ = 0;
};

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
    if (cursor_.at == whole_lines_ && !refill()) {
      return false;
    }
    record.line = ++line_;
    record.comment = buffer_[cursor_.at] == '#';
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

  std::size_t next_plain(Record& block, std::size_t width) override {
    constexpr std::size_t kCellsInBlock = 1024;
    const std::size_t most = std::max<std::size_t>(kCellsInBlock / width, 1);
    block.cells.resize(most * width);
    block.line = line_ + 1;
    Cursor cursor = cursor_;
    std::size_t rows = 0;
    for (std::string_view* cell = block.cells.data();
         rows < most && cursor.at < whole_lines_ && buffer_[cursor.at] != '#'; ++rows) {
      char ending = separator;
      const std::string_view* const end = cell + width;
      while (cell != end && ending == separator) {
        ending = cursor.take_cell(*cell++);
      }
      if (cell != end || !ends_line(ending)) {
        break;
      }
      cursor_ = cursor;
    }
    line_ += rows;
    return rows;
  }

 private:
  /// Reads on until the buffer holds more whole lines than it did; false at the end of the file.
  bool refill() {
    const std::size_t known = whole_lines_ - cursor_.at;
    buffer_.resize(size_);
    buffer_.erase(0, cursor_.at);
    whole_lines_ = known;
    for (bool more = true; more && whole_lines_ == known;) {
      if (std::ssize(buffer_) > limits::kRecordBytes) {
        fail(known > 0 ? line_ : line_ + 1,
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
      whole_lines_ = std::string_view(buffer_).substr(0, usable).find_last_of("\r\n") + 1;
    }
    size_ = buffer_.size();
    buffer_.append(kBlock, '\0');
    seek(0);
    return whole_lines_ > known;
  }

  void seek(std::size_t position) { cursor_ = Cursor(buffer_.data(), position, separator); }

  /// Splits one line at every separator. If `stop_at_quote`, a quote leaves the line unread.
  bool split_line(Record& record, bool stop_at_quote) {
    record.cells.clear();
    Cursor cursor = cursor_;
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
    cursor_ = cursor;
    return true;
  }

  void split_quoted(Record& record) {
    using Fault = QuotedRecord::Fault;
    const bool tabs = separator == '\t';
    do {
      quoted_.parse(std::string_view(buffer_).substr(cursor_.at, whole_lines_ - cursor_.at),
                    separator);
    } while (quoted_.fault == Fault::Unclosed &&
             (!tabs || whole_lines_ - cursor_.at < kReadBytes) && refill());
    check_width(quoted_.ends.size());
    if (tabs && !is_quoted_tsv()) {
      split_line(record, false);
      return;
    }
    if (quoted_.fault == Fault::Unclosed ||
        (quoted_.fault == Fault::TextAfterQuote && quoted_.inner_lines > 0)) {
      fail(line_, "a quote opens a cell and is not closed; close it, or remove it");
    }
    record.cells.clear();
    std::size_t start = 0;
    for (const std::size_t end : quoted_.ends) {
      record.cells.push_back(std::string_view(quoted_.text).substr(start, end - start));
      start = end;
    }
    line_ += quoted_.inner_lines;
    const std::size_t end = cursor_.at + quoted_.raw.size();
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
      fail(line_, fmt::format("more columns than the limit of {}; give the data as a long table",
                              with_commas(limits::kColumns)));
    }
  }

  [[noreturn]] void fail(std::int64_t line, const std::string& cause) const {
    throw InputError(fmt::format("{}:{}: {}", name, line, cause));
  }

  std::unique_ptr<Bytes> bytes_;
  /// `size_` bytes of text and a block of padding. Whole lines lie in [`cursor_.at`,
  /// `whole_lines_`).
  std::string buffer_;
  std::size_t size_;
  Cursor cursor_;
  std::size_t whole_lines_ = 0;
  std::int64_t line_ = 0;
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
