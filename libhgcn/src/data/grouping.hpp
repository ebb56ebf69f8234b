#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "core/memory_hints.hpp"
#include "hgcn/core/parallel.hpp"
#include "hgcn/data/adjacency.hpp"

namespace hgcn {

/// Enough of a pass over entries to pay for handing it to a thread.
inline constexpr std::int64_t kEntriesPerPiece = 1 << 16;

/// Lists that lie end to end: list `i` runs from `offsets[i]` to `offsets[i + 1]`.
struct Lists {
  std::vector<std::int64_t> offsets;
  std::vector<Index> values;
};

/// A stable counting sort, on all threads. `visit(begin, end, entry)` calls `entry(key, value)` for
/// whatever the items in [begin, end) give, the same each time. Keys are below `keys`. The values
/// go where `make_room(how many)` points; the result is the offsets of each key's list.
template <class Visit, class MakeRoom>
std::vector<std::int64_t> group_by_key(Index keys, std::int64_t items, const Visit& visit,
                                       const MakeRoom& make_room) {
  // Each part fills a stretch of every list. Short ones would share their cache lines.
  constexpr std::int64_t kShortestStretch = 32;
  const std::int64_t parts = std::clamp<std::int64_t>(
      items / std::max(kEntriesPerPiece, kShortestStretch * keys), 1, threads_at_hand());
  std::vector<std::vector<std::int64_t>> next(parts);
  const auto visit_part = [&](std::int64_t part, const auto& entry) {
    visit(items * part / parts, items * (part + 1) / parts, entry);
  };
  parallel_for(parts, [&](std::int64_t part) {
    next[part].resize(keys);
    visit_part(part, [counts = next[part].data()](Index key, auto /*value*/) { ++counts[key]; });
  });

  std::vector<std::int64_t> offsets(keys + 1);
  std::int64_t total = 0;
  for (Index key = 0; key < keys; ++key) {
    for (std::vector<std::int64_t>& own : next) {
      total += std::exchange(own[key], total);
    }
    offsets[key + 1] = total;
  }
  auto* const values = make_room(total);
  parallel_for(parts, [&](std::int64_t part) {
    visit_part(part, [places = next[part].data(), values, total](Index key, auto value) {
      // A list's next cache line is fetched while this one fills.
      constexpr std::int64_t kAhead = 16;
      const std::int64_t place = places[key]++;
      __builtin_prefetch(values + std::min(place + kAhead, total));
      values[place] = value;
    });
  });
  return offsets;
}

template <class Visit>
Lists group_by_key(Index keys, std::int64_t items, const Visit& visit) {
  Lists lists;
  lists.offsets = group_by_key(keys, items, visit, [&](std::int64_t total) {
    reserve_on_huge_pages(lists.values, total);
    lists.values.resize(total);
    return lists.values.data();
  });
  return lists;
}

/// Calls `visit(list, position)` for the positions in [begin, end) of lists with these offsets.
template <class Visit>
void visit_positions(const std::vector<std::int64_t>& offsets, std::int64_t begin, std::int64_t end,
                     const Visit& visit) {
  auto list = static_cast<Index>(std::ranges::upper_bound(offsets, begin) - offsets.begin() - 1);
  for (std::int64_t at = begin; at < end; ++list) {
    for (const std::int64_t last = std::min(end, offsets[list + 1]); at < last; ++at) {
      visit(list, at);
    }
  }
}

}  // namespace hgcn
