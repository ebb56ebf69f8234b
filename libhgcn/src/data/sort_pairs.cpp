#include "data/sort_pairs.hpp"

#include <algorithm>

#include "data/grouping.hpp"

namespace hgcn {

/// A counting sort by column, and then a stable one by row.
void sort_pairs(std::vector<Pair>& pairs, Index rows, Index columns) {
  if (std::ranges::is_sorted(pairs)) {
    return;
  }
  const Lists by_column = group_by_key(
      columns, std::ssize(pairs), [&](std::int64_t begin, std::int64_t end, const auto& entry) {
        for (const Pair pair : std::span(pairs).subspan(begin, end - begin)) {
          entry(pair.column, pair.row);
        }
      });
  const Lists by_row = invert(by_column.offsets, by_column.values, rows);
  parallel_blocks(std::ssize(pairs), kEntriesPerPiece, [&](std::int64_t begin, std::int64_t end) {
    visit_positions(by_row.offsets, begin, end,
                    [&](Index row, std::int64_t at) { pairs[at] = {row, by_row.values[at]}; });
  });
}

}  // namespace hgcn
