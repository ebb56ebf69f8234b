#include "hgcn/data/adjacency.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

#include "data/grouping.hpp"
#include "hgcn/core/random.hpp"

namespace hgcn {
namespace {

Adjacency adopt(Lists lists, Index columns) {
  return Adjacency::from_lists(std::move(lists.offsets), std::move(lists.values), columns);
}

}  // namespace

bool all_within(std::span<const Pair> pairs, Index rows, Index columns) {
  // The sign bit is set by any index out of range. Unlike a search, this is vectorised.
  std::uint32_t signs = 0;
  for (const Pair pair : pairs) {
    signs |= pair.row | pair.column | (rows - 1U - pair.row) | (columns - 1U - pair.column);
  }
  return static_cast<Index>(signs) >= 0;
}

Adjacency Adjacency::from_lists(std::vector<std::int64_t> offsets, std::vector<Index> targets,
                                Index columns) {
  Adjacency result;
  result.columns_ = columns;
  result.offsets_ = std::move(offsets);
  result.targets_ = std::move(targets);
  return result;
}

Adjacency::Adjacency(std::span<const Pair> pairs, Index rows, Index columns) {
  const auto visit = [&](std::int64_t begin, std::int64_t end, const auto& entry) {
    for (const Pair pair : pairs.subspan(begin, end - begin)) {
      entry(pair.row, pair.column);
    }
  };
  *this = adopt(group_by_key(rows, std::ssize(pairs), visit), columns);
  sort_lists();
}

Adjacency Adjacency::undirected(std::span<const Pair> edges, Index nodes) {
  const auto visit = [&](std::int64_t begin, std::int64_t end, const auto& entry) {
    for (const Pair edge : edges.subspan(begin, end - begin)) {
      entry(edge.row, edge.column);
      if (edge.row != edge.column) {
        entry(edge.column, edge.row);
      }
    }
  };
  Adjacency result = adopt(group_by_key(nodes, std::ssize(edges), visit), nodes);
  result.sort_lists();
  return result;
}

void Adjacency::sort_lists() {
  auto kept = targets_.begin();
  for (Index row = 0; row < rows(); ++row) {
    const auto begin = targets_.begin() + offsets_[row];
    auto end = targets_.begin() + offsets_[row + 1];
    if (std::adjacent_find(begin, end, std::greater_equal()) != end) {
      std::sort(begin, end);
      end = std::unique(begin, end);
    }
    offsets_[row] = kept - targets_.begin();
    kept = kept == begin ? end : std::copy(begin, end, kept);
  }
  targets_.erase(kept, targets_.end());
  offsets_.back() = std::ssize(targets_);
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
  const auto visit = [&](std::int64_t begin, std::int64_t end, const auto& entry) {
    visit_positions(offsets_, begin, end,
                    [&](Index row, std::int64_t at) { entry(targets_[at], row); });
  };
  return adopt(group_by_key(columns_, entries(), visit), rows());
}

bool Adjacency::is_symmetric(std::span<const std::byte> weights) const {
  if (rows() != columns_) {
    return false;
  }
  // Transposing would take a random access for each entry. Instead, mirrored entries cancel in a
  // sum of hashes, which any other graph leaves at 0 with a chance of 2^-64.
  const std::size_t width = targets_.empty() ? 0 : weights.size() / targets_.size();
  std::atomic<std::uint64_t> total = 0;
  parallel_blocks(entries(), kEntriesPerPiece, [&](std::int64_t begin, std::int64_t end) {
    std::uint64_t sum = 0;
    visit_positions(offsets_, begin, end, [&](Index row, std::int64_t at) {
      const auto [low, high] = std::minmax(row, targets_[at]);
      std::uint64_t hash = Random(std::uint64_t{1U * low} << 32U | high).next();
      for (const std::byte part : weights.subspan(at * width, width)) {
        hash = std::rotl(hash, 8) + std::to_integer<unsigned>(part);
      }
      sum += Random(hash).next() * ((row < high ? 1 : 0) - (row > low ? 1 : 0));
    });
    total += sum;
  });
  return total == 0;
}

}  // namespace hgcn
