#include "hgcn/io/cells.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include <fmt/format.h>

#include "hgcn/core/text.hpp"

namespace hgcn {
namespace {

constexpr auto kSpaces = std::to_array<std::string_view>(
    {" ", "\t", "\r", "\n", "\u00a0", "\u2009", "\u200b", "\u202f", "\u3000", "\ufeff"});

bool is_visible_ascii(char letter) {
  return letter > ' ' && letter <= '~';
}

/// The bytes of the character that `text` starts with; 0 if it is not UTF-8.
std::size_t character_size(std::string_view text) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  const unsigned lead = byte(0);
  if (lead < 0x80) {
    return 1;
  }
  const std::size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < size) {
    return 0;
  }
  // The second byte's range rules out overlong forms, surrogates and values past U+10FFFF.
  const unsigned low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  const unsigned high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  for (std::size_t i = 1; i < size; ++i) {
    if (byte(i) < (i == 1 ? low : 0x80) || byte(i) > (i == 1 ? high : 0xbf)) {
      return 0;
    }
  }
  return size;
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && !(is_visible_ascii(text.front()) && is_visible_ascii(text.back()))) {
    const std::size_t before = text.size();
    for (const std::string_view space : kSpaces) {
      text.remove_prefix(text.starts_with(space) ? space.size() : 0);
      text.remove_suffix(text.ends_with(space) ? space.size() : 0);
    }
    if (text.size() == before) {
      break;
    }
  }
  return text;
}

bool is_text(std::string_view text) {
  while (!text.empty()) {
    const std::size_t size = character_size(text);
    if (size == 0 || text.front() == '\0') {
      return false;
    }
    text.remove_prefix(size);
  }
  return true;
}

std::string printable(std::string_view text) {
  constexpr std::size_t kLongest = 70;
  std::string result;
  while (!text.empty() && result.size() < kLongest) {
    const std::size_t size = character_size(text);
    if (size > 1 || text.front() == ' ' || is_visible_ascii(text.front())) {
      result += text.substr(0, size);
    } else {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    }
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return text.empty() ? result : result + "...";
}

bool is_missing(std::string_view cell) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "."});
  return std::ranges::find(kWords, lower_case(cell)) != kWords.end();
}

std::optional<double> parse_date(std::string_view text) {
  constexpr std::size_t kYearDigits = 4;
  if (text.size() <= kYearDigits || (text[kYearDigits] != '-' && text[kYearDigits] != '/')) {
    return std::nullopt;
  }
  const auto parts = split(text.substr(0, text.find_first_of("T ")), text[kYearDigits]);
  if (parts.size() != 3 || parts[1].size() > 2 || parts[2].size() > 2) {
    return std::nullopt;
  }
  const int year = parse_integer(parts[0]).value_or(0);
  const int month = parse_integer(parts[1]).value_or(0);
  const int day = parse_integer(parts[2]).value_or(0);
  if (year <= 0 || !(std::chrono::year(year) / month / day).ok()) {
    return std::nullopt;
  }
  return (year * 100 + month) * 100 + day;
}

bool needs_guard(std::string_view text) {
  const auto start = text.find_first_not_of('\'');
  return start != std::string_view::npos &&
         std::string_view("=+-@").find(text[start]) != std::string_view::npos;
}

std::string_view unguarded(std::string_view cell) {
  return cell.starts_with('\'') && needs_guard(cell) ? cell.substr(1) : cell;
}

}  // namespace hgcn
