#include "data/sort_pairs.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <numeric>

#include "data/grouping.hpp"

namespace hgcn {
namespace {

/// Two plain numbers, so that an array of them is not cleared when it is made.
struct BarePair {
  Index row;
  Index column;
};

/// A counting sort by column, and then a stable one by row.
void sort_band(std::span<const BarePair> given, Index first_row, Index rows, Index columns,
               Pair* sorted) {
  std::vector<std::uint32_t> next_of_row(rows + 1);
  std::vector<std::uint32_t> next_of_column(columns + 1);
  for (const auto [row, column] : given) {
    ++next_of_row[row - first_row + 1];
    ++next_of_column[column + 1];
  }
  std::partial_sum(next_of_row.begin(), next_of_row.end(), next_of_row.begin());
  std::partial_sum(next_of_column.begin(), next_of_column.end(), next_of_column.begin());
  const auto by_column = std::make_unique_for_overwrite<BarePair[]>(given.size());
  for (const BarePair pair : given) {
    by_column[next_of_column[pair.column]++] = pair;
  }
  for (const auto [row, column] : std::span(by_column.get(), given.size())) {
    sorted[next_of_row[row - first_row]++] = {row, column};
  }
}

}  // namespace

// The pairs are first dealt into bands of rows, each of which one thread sorts within its cache.
void sort_pairs(std::vector<Pair>& pairs, Index rows, Index columns) {
  if (std::ranges::is_sorted(pairs)) {
    return;
  }
  constexpr std::int64_t kFewestInBand = 1 << 14;
  const std::int64_t count = std::ssize(pairs);
  const std::int64_t most_bands = 1 + (count / std::max<std::int64_t>(kFewestInBand, columns));
  const int shift = std::bit_width<std::uint64_t>((rows - 1) / most_bands);
  const Index bands = 1 + ((rows - 1) >> shift);

  const auto banded = std::make_unique_for_overwrite<BarePair[]>(count);
  prefer_huge_pages(banded.get(), count * sizeof(BarePair));
  const auto visit = [&, shift](std::int64_t begin, std::int64_t end, const auto& entry) {
    for (const Pair pair : std::span(pairs).subspan(begin, end - begin)) {
      entry(pair.row >> shift, BarePair{pair.row, pair.column});
    }
  };
  const std::vector<std::int64_t> starts =
      group_by_key(bands, count, visit, [&](std::int64_t /*total*/) { return banded.get(); });
  parallel_for(bands, [&](std::int64_t band) {
    const std::int64_t first_row = band << shift;
    sort_band({banded.get() + starts[band], banded.get() + starts[band + 1]}, first_row,
              std::min(rows - first_row, std::int64_t{1} << shift), columns,
              pairs.data() + starts[band]);
  });
}

}  // namespace hgcn
