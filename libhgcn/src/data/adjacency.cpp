#include "hgcn/data/adjacency.hpp"

#include <algorithm>
#include <numeric>

#include "core/memory_hints.hpp"

namespace hgcn {

bool all_within(std::span<const Pair> pairs, Index rows, Index columns) {
  return std::ranges::all_of(pairs, [&](Pair pair) {
    return pair.row >= 0 && pair.row < rows && pair.column >= 0 && pair.column < columns;
  });
}

template <class Visit>
Adjacency::Adjacency(Index rows, Index columns, const Visit& visit_entries)
    : columns_(columns), offsets_(rows + 1) {
  visit_entries([&](Index row, Index /*column*/) { ++offsets_[row + 1]; });
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  reserve_on_huge_pages(targets_, offsets_.back());
  targets_.resize(offsets_.back());
  std::vector<std::int64_t> ends = offsets_;
  visit_entries([&](Index row, Index column) {
    // A list's next cache line is fetched while this one fills.
    constexpr std::int64_t kPerLine = 16;
    const std::int64_t at = ends[row]++;
    __builtin_prefetch(&targets_[std::min(at + kPerLine, std::ssize(targets_) - 1)]);
    targets_[at] = column;
  });

  auto kept = targets_.begin();
  for (Index row = 0; row < rows; ++row) {
    const auto begin = targets_.begin() + offsets_[row];
    const auto end = targets_.begin() + ends[row];
    if (!std::is_sorted(begin, end)) {
      std::sort(begin, end);
    }
    const auto distinct_end = std::unique(begin, end);
    offsets_[row] = kept - targets_.begin();
    kept = kept == begin ? distinct_end : std::copy(begin, distinct_end, kept);
  }
  targets_.erase(kept, targets_.end());
  offsets_.back() = std::ssize(targets_);
}

Adjacency::Adjacency(std::span<const Pair> pairs, Index rows, Index columns)
    : Adjacency(rows, columns, [&](const auto& entry) {
        for (const Pair pair : pairs) {
          entry(pair.row, pair.column);
        }
      }) {}

Adjacency Adjacency::undirected(std::span<const Pair> edges, Index nodes) {
  return {nodes, nodes, [&](const auto& entry) {
            for (const Pair edge : edges) {
              entry(edge.row, edge.column);
              entry(edge.column, edge.row);
            }
          }};
}

bool Adjacency::contains(Index row, Index column) const {
  return std::ranges::binary_search((*this)[row], column);
}

std::vector<Pair> Adjacency::pairs() const {
  std::vector<Pair> result;
  result.reserve(targets_.size());
  for (Index row = 0; row < rows(); ++row) {
    for (const Index column : (*this)[row]) {
      result.push_back({row, column});
    }
  }
  return result;
}

Adjacency Adjacency::transposed() const {
  return {columns_, rows(), [&](const auto& entry) {
            for (Index source = 0; source < rows(); ++source) {
              for (const Index target : (*this)[source]) {
                entry(target, source);
              }
            }
          }};
}

}  // namespace hgcn
