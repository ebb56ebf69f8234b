#include "io/separator.hpp"

#include <algorithm>
#include <map>

#include "hgcn/io/cells.hpp"

namespace hgcn {
namespace {

std::vector<std::string_view> first_lines(std::string_view text) {
  constexpr std::size_t kLines = 200;
  std::vector<std::string_view> lines;
  while (!text.empty() && lines.size() < kLines) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    if (!trim(line).empty() && !line.starts_with('#')) {
      lines.push_back(line);
    }
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
  return lines;
}

int count_separators(std::string_view line, char separator) {
  int count = 0;
  bool quoted = false;
  for (const char letter : separator == ' ' ? trim(line) : line) {
    quoted ^= letter == '"' && separator != '\t';
    count += letter == separator && !quoted;
  }
  return separator == ' ' ? std::min(count, 1) : count;
}

/// The share of lines that `separator` cuts into the most usual number of cells, one aside.
double agreement(const std::vector<std::string_view>& lines, char separator) {
  std::map<int, int> lines_by_count;
  int most = 0;
  for (const std::string_view line : lines) {
    if (const int count = count_separators(line, separator); count > 0) {
      most = std::max(most, ++lines_by_count[count]);
    }
  }
  return most / std::max<double>(lines.size(), 1);
}

}  // namespace

char find_separator(std::string_view text, const TextFormat& format) {
  if (format.extension == ".tsv") {
    return '\t';
  }
  const auto lines = first_lines(text);
  const bool csv = format.extension == ".csv";
  // Names hold commas and decimal commas go with semicolons, so the rarer character wins a tie.
  char best = '\t';
  for (const char separator : {';', ','}) {
    best = agreement(lines, separator) > agreement(lines, best) ? separator : best;
  }
  const double share = agreement(lines, best);
  constexpr double kMost = 0.5;
  if (csv) {
    return share >= kMost || (share > 0 && !format.one_column) ? best : ',';
  }
  if (!format.one_column) {
    return share < kMost && agreement(lines, ' ') > kMost ? ' ' : best;
  }
  // In a list of names, commas and spaces belong to the names unless every line agrees.
  return share == 1 ? best : '\t';
}

}  // namespace hgcn
