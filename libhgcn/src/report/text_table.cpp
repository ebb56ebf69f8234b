#include "report/text_table.hpp"

#include <fmt/format.h>

#include "hgcn/io/table_writer.hpp"

namespace hgcn {

std::string format_table(const TextTable& table) {
  Frame frame;
  for (const std::string& heading : table.header) {
    const std::size_t i = frame.columns.size();
    Column& column = frame.columns.emplace_back(Column{.name = heading});
    for (const auto& row : table.rows) {
      column.codes.push_back(static_cast<std::int32_t>(column.labels.size()));
      column.labels.push_back(row[i]);
    }
  }
  return table.title + "\n" + format_table(frame);
}

std::string format_estimate(const Estimate& estimate) {
  return estimate.folds.size() > 1 ? fmt::format("{:.4f} ± {:.4f}", estimate.mean, estimate.sd)
                                   : fmt::format("{:.4f}", estimate.mean);
}

}  // namespace hgcn
