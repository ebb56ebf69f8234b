#include "report/text_table.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace hgcn {

std::size_t character_count(std::string_view text) {
  const auto continues = [](unsigned char byte) { return (byte & 0xC0U) == 0x80U; };
  return text.size() - std::ranges::count_if(text, continues);
}

std::string format_table(const TextTable& table) {
  std::vector<std::vector<std::string>> rows = table.rows;
  rows.insert(rows.begin(), table.header);
  std::vector<std::size_t> widths(table.header.size());
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], character_count(row[column]));
    }
  }
  std::string text = table.title + "\n";
  for (const auto& row : rows) {
    text += fmt::format("  {:<{}}", row.front(), widths.front());
    for (std::size_t column = 1; column < row.size(); ++column) {
      text += fmt::format("  {:>{}}", row[column], widths[column]);
    }
    text += '\n';
  }
  return text;
}

std::string format_estimate(const Estimate& estimate) {
  return estimate.folds.size() > 1 ? fmt::format("{:.4f} ± {:.4f}", estimate.mean, estimate.sd)
                                   : fmt::format("{:.4f}", estimate.mean);
}

}  // namespace hgcn
