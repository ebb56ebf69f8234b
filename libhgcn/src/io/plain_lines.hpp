#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include <hwy/highway.h>

namespace hgcn {

/// Bytes that are searched at once, and so the padding that text needs.
inline constexpr std::size_t kTextBlock = 64;

inline bool ends_line(char letter) {
  return letter == '\n' || letter == '\r';
}

/// One bit for each of `kTextBlock` bytes, set where it is a separator, a quote or a line's end.
inline std::uint64_t special_bits(const char* block, char separator) {
  // The processor's baseline instructions suffice, so this can be inlined.
  namespace simd = hwy::HWY_NAMESPACE;
  const simd::FixedTag<std::uint8_t, 16> tag;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < kTextBlock; i += simd::Lanes(tag)) {
    const auto letters = simd::LoadU(tag, reinterpret_cast<const std::uint8_t*>(block + i));
    const auto are = [&](char letter) { return simd::Eq(letters, simd::Set(tag, letter)); };
    const auto special =
        simd::Or(simd::Or(are(separator), are('"')), simd::Or(are('\n'), are('\r')));
    bits |= simd::BitsFromMask(tag, special) << i;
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

  void seek(std::size_t position) { *this = Cursor(text_, position, separator_); }
  /// Moves past the line's end that comes next.
  void pass_line() {
    for (std::string_view cell; !ends_line(take_cell(cell));) {
    }
  }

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

  /// Fills `cells` if the line has that many, and is no comment, and quotes nothing but whole cells
  /// without special bytes. Otherwise the cursor is left somewhere in the line.
  template <std::size_t kCells>
  bool take_plain_line(std::span<std::string_view, kCells> cells) {
    char ending = text_[at] == '#' ? '\n' : separator_;
#pragma GCC unroll 2
    for (std::string_view& cell : cells) {
      if (ending != separator_) {
        return false;
      }
      ending = take_cell(cell);
      if (ending == '"') [[unlikely]] {
        ending = take_quoted(cell);
      }
    }
    return ends_line(ending);
  }

  std::size_t at = 0;

 private:
  /// After a quote that `cell` led up to. Returns what follows the closing one, or else a quote.
  char take_quoted(std::string_view& cell) {
    if (!cell.empty() || take_cell(cell) != '"' || cell.empty()) {
      return '"';
    }
    std::string_view after;
    const char ending = take_cell(after);
    return after.empty() ? ending : '"';
  }

  std::size_t next_special() {
    // The text was read on another core, from whose cache it comes slowly.
    constexpr std::size_t kAhead = 1024;
    while (bits_ == 0) {
      __builtin_prefetch(text_ + block_ + kAhead);
      bits_ = special_bits(text_ + (block_ += kTextBlock), separator_);
    }
    return block_ + std::countr_zero(std::exchange(bits_, bits_ & (bits_ - 1)));
  }

  const char* text_ = nullptr;
  /// `bits_` marks the special bytes not yet passed, in the block that starts at `block_`.
  std::size_t block_ = 0;
  std::uint64_t bits_ = 0;
  char separator_ = 0;
};

/// The whole lines of delimited text that are in memory and not yet read.
struct PlainLines {
  Cursor cursor;
  std::size_t end = 0;
  /// The number of the last line that was read.
  std::int64_t line = 0;
  /// Bytes that came before those in memory.
  std::int64_t dropped = 0;

  /// The cursor's place in the whole text.
  std::int64_t place() const { return dropped + static_cast<std::int64_t>(cursor.at); }
  /// The start of the first line after byte `at`, or `end`.
  std::size_t line_after(std::size_t at) const {
    if (at >= end) {
      return end;
    }
    Cursor probe = cursor;
    probe.seek(at);
    probe.pass_line();
    return probe.at;
  }

  /// Splits lines into the cells that `place(i)` gives, for as long as they are plain and
  /// `accept(i)` agrees. Returns how many were read. At least 8 bytes may be read from the start of
  /// any cell.
  template <class Place, class Accept>
  std::size_t read_while(std::size_t most, const Place& place, const Accept& accept) {
    Cursor own = cursor;
    const std::size_t last = end;
    std::size_t count = 0;
    for (Cursor next = own; count < most && own.at < last; own = next, ++count) {
      if (!next.take_plain_line(place(count)) || !accept(count)) {
        break;
      }
    }
    cursor = own;
    line += static_cast<std::int64_t>(count);
    return count;
  }
};

}  // namespace hgcn
