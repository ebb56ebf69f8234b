#include "data/sort_pairs.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include "core/memory_hints.hpp"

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
  prefer_huge_pages(rows_by_column.get(), pairs.size() * sizeof(Index));
  // Both passes write all over their target, so each fetches the place of a later pair.
  const auto later = [&](std::size_t at) {
    constexpr std::size_t kAhead = 16;
    return std::min(at + kAhead, pairs.size() - 1);
  };
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    __builtin_prefetch(rows_by_column.get() + next_of_column[pairs[later(at)].column]);
    rows_by_column[next_of_column[pairs[at].column]++] = pairs[at].row;
  }
  std::uint32_t at = 0;
  for (Index column = 0; column < columns; ++column) {
    for (; at < next_of_column[column]; ++at) {
      __builtin_prefetch(pairs.data() + next_of_row[rows_by_column[later(at)]]);
      pairs[next_of_row[rows_by_column[at]]++] = {rows_by_column[at], column};
    }
  }
}

}  // namespace hgcn
