#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hgcn {

/// ASCII letters in lower case; other bytes as they are.
std::string lower_case(std::string_view text);

/// The parts between separators, empty ones included. They point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The number that the whole of `text` spells, in any locale. "inf" and "nan" are numbers.
std::optional<double> parse_number(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);

/// 715612 as "715,612".
std::string with_commas(std::int64_t count);

/// The `count` choices with the smallest edit distance from `text`, ignoring case, nearest first.
std::vector<std::string> nearest(std::string_view text, std::span<const std::string> choices,
                                 int count);

/// The end of a message about a wrong word: "did you mean 'x'? The choices are: x, y".
std::string suggest(std::string_view text, std::span<const std::string> choices);

}  // namespace hgcn
