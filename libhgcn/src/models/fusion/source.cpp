#include "models/fusion/source.hpp"

#include <algorithm>

#include "models/fusion/neighbours.hpp"

namespace hgcn::fusion {

std::vector<Index> order_by(std::span<const Pair> pairs, Side side) {
  std::vector<Index> order = first_nodes(static_cast<Index>(pairs.size()));
  const auto end = [&](Index position) { return end_of(pairs[position], side); };
  if (!std::ranges::is_sorted(order, {}, end)) {
    std::ranges::stable_sort(order, {}, end);
  }
  return order;
}

Batch::Batch(std::span<const Pair> pairs, Side anchors) : side_(anchors), pairs_(pairs) {
  // Reserved in full, because the lines point into it.
  entries_.reserve(pairs.size());
  for (const Index position : order_by(pairs, anchors)) {
    const Index anchor = end_of(pairs[position], anchors);
    entries_.push_back({end_of(pairs[position], other(anchors)), position});
    if (lines_.empty() || lines_.back().anchor != anchor) {
      lines_.push_back({anchor, {&entries_.back(), 0}});
    }
    std::span<const Entry>& entries = lines_.back().entries;
    entries = {entries.data(), entries.size() + 1};
  }
}

}  // namespace hgcn::fusion
