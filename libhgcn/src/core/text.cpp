#include "hgcn/core/text.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hgcn {
namespace {

template <class Number>
std::optional<Number> parse(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) {
    return std::nullopt;
  }
  return value;
}

int edit_distance(std::string_view from, std::string_view to) {
  std::vector<int> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : from) {
    int diagonal = costs[0]++;
    for (std::size_t j = 0; j < to.size(); ++j) {
      const int best = std::min({costs[j] + 1, costs[j + 1] + 1, diagonal + (letter != to[j])});
      diagonal = std::exchange(costs[j + 1], best);
    }
  }
  return costs.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') {
      letter += 'a' - 'A';
    }
  }
  return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::optional<double> parse_number(std::string_view text) {
  return parse<double>(text);
}
std::optional<std::int64_t> parse_integer(std::string_view text) {
  return parse<std::int64_t>(text);
}

std::string with_commas(std::int64_t count) {
  std::string digits = std::to_string(count);
  for (auto place = std::ssize(digits) - 3; place > (count < 0 ? 1 : 0); place -= 3) {
    digits.insert(place, ",");
  }
  return digits;
}

std::vector<std::string> nearest(std::string_view text, std::span<const std::string> choices,
                                 int count) {
  constexpr std::size_t kLettersCompared = 100;
  const std::string wanted = lower_case(text.substr(0, kLettersCompared));
  std::vector<std::pair<int, std::size_t>> ranked;
  ranked.reserve(choices.size());
  for (const std::string& choice : choices) {
    ranked.emplace_back(edit_distance(wanted, lower_case(choice.substr(0, kLettersCompared))),
                        ranked.size());
  }
  std::ranges::sort(ranked);
  std::vector<std::string> result;
  for (const auto& entry : std::span(ranked).first(std::min<std::size_t>(count, ranked.size()))) {
    result.push_back(choices[entry.second]);
  }
  return result;
}

std::string suggest(std::string_view text, std::span<const std::string> choices) {
  if (choices.empty()) {
    return "there are none to choose from";
  }
  return fmt::format("did you mean '{}'? The choices are: {}", nearest(text, choices, 1).front(),
                     fmt::join(choices, ", "));
}

}  // namespace hgcn
