#include "data/sort_pairs.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

namespace hgcn {

/// A counting sort by column, and then a stable one by row.
void sort_pairs(std::vector<Pair>& pairs, Index rows, Index columns) {
  if (std::ranges::is_sorted(pairs)) {
    return;
  }
  std::vector<std::uint32_t> next_of_row(rows + 1);
  std::vector<std::uint32_t> next_of_column(columns + 1);
  for (const Pair pair : pairs) {
    ++next_of_row[pair.row + 1];
    ++next_of_column[pair.column + 1];
  }
  std::partial_sum(next_of_row.begin(), next_of_row.end(), next_of_row.begin());
  std::partial_sum(next_of_column.begin(), next_of_column.end(), next_of_column.begin());
  const auto rows_by_column = std::make_unique_for_overwrite<Index[]>(pairs.size());
  for (const Pair pair : pairs) {
    rows_by_column[next_of_column[pair.column]++] = pair.row;
  }
  std::uint32_t at = 0;
  for (Index column = 0; column < columns; ++column) {
    for (; at < next_of_column[column]; ++at) {
      pairs[next_of_row[rows_by_column[at]]++] = {rows_by_column[at], column};
    }
  }
}

}  // namespace hgcn
