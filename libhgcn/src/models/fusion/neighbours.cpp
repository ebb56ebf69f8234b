#include "models/fusion/neighbours.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hgcn/core/parallel.hpp"

namespace hgcn::fusion {
namespace {

/// Smaller similarities are rounding errors.
constexpr float kLeastSimilarity = 1e-5F;

constexpr auto kCloser = [](const Neighbour& a, const Neighbour& b) {
  return a.similarity > b.similarity || (a.similarity == b.similarity && a.node < b.node);
};

/// Keeps the closest `count` of `found`, and returns the similarity that others must now exceed.
float prune(std::vector<Neighbour>& found, std::size_t count) {
  std::ranges::nth_element(found, found.begin() + (count - 1), kCloser);
  found.resize(count);
  return found.back().similarity;
}

void select(Index self, std::span<const Index> candidates, std::span<const float> similarities,
            std::span<Neighbour> closest) {
  constexpr std::size_t kRun = 32;
  std::vector<Neighbour> found;
  found.reserve(2 * closest.size() + kRun);
  float bar = kLeastSimilarity;
  for (std::size_t begin = 0; begin < candidates.size(); begin += kRun) {
    const std::size_t end = std::min(candidates.size(), begin + kRun);
    // Most runs hold nothing above the bar, and this loop, being vectorised, soon tells.
    int above = 0;
    for (std::size_t i = begin; i < end; ++i) {
      above += similarities[i] > bar ? 1 : 0;
    }
    for (std::size_t i = begin; i < end && above > 0; ++i) {
      if (similarities[i] > bar && candidates[i] != self) {
        found.push_back({candidates[i], similarities[i]});
      }
    }
    if (found.size() >= 2 * closest.size()) {
      bar = prune(found, closest.size());
    }
  }
  if (found.size() > closest.size()) {
    prune(found, closest.size());
  }
  std::ranges::sort(found, kCloser);
  std::ranges::copy(found, closest.begin());
}

void scale_to_unit_length(const Adjacency& pattern, std::vector<float>& values) {
  for (Index node = 0; node < pattern.rows(); ++node) {
    const auto own = std::span(values).subspan(pattern.offsets()[node], pattern.degree(node));
    const float length = std::sqrt(std::inner_product(own.begin(), own.end(), own.begin(), 0.0F));
    for (float& value : own) {
      value = length > 0 ? value / length : 0;
    }
  }
}

}  // namespace

std::span<const Neighbour> Neighbours::operator[](Index node) const {
  const auto places = std::span(table_).subspan(static_cast<std::size_t>(node) * width_, width_);
  return {places.begin(), std::ranges::partition_point(
                              places, [](const Neighbour& place) { return place.similarity > 0; })};
}

Neighbours Neighbours::followed_by(const Neighbours& more) const {
  std::vector<Neighbour> table = table_;
  table.insert(table.end(), more.table_.begin(), more.table_.end());
  return {std::move(table), width_};
}

int neighbour_count(Index nodes) {
  constexpr int kFewest = 16;
  constexpr int kMost = 64;
  // Keeps the model files of very large studies quick to load.
  constexpr int kEntries = 1 << 20;
  return std::clamp(kEntries / std::max(nodes, 1), kFewest, kMost);
}

Neighbours nearest(const Search& search, std::span<const Index> candidates,
                   const Compare& compare) {
  constexpr std::int64_t kBlock = 16;
  const std::int64_t nodes = search.end - search.begin;
  std::vector<Neighbour> table(nodes * search.width);
  parallel_blocks(nodes, kBlock, [&](std::int64_t begin, std::int64_t end) {
    if (search.poll) {
      search.poll();
    }
    std::vector<float> similarities((end - begin) * candidates.size());
    compare(search.begin + begin, search.begin + end, similarities);
    for (std::int64_t i = begin; i < end; ++i) {
      select(search.begin + i, candidates,
             std::span(similarities).subspan((i - begin) * candidates.size(), candidates.size()),
             std::span(table).subspan(i * search.width, search.width));
    }
  });
  return {std::move(table), search.width};
}

SparseVectors::SparseVectors(const Adjacency& pattern, std::vector<float> values,
                             std::span<const Index> candidates)
    : pattern_(pattern), values_(std::move(values)), starts_(pattern.columns() + 1) {
  for (const Index node : candidates) {
    for (const Index coordinate : pattern[node]) {
      ++starts_[coordinate];
    }
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  holders_.resize(starts_.back());
  for (auto position = static_cast<Index>(candidates.size()); position-- > 0;) {
    std::int64_t entry = pattern.offsets()[candidates[position]];
    for (const Index coordinate : pattern[candidates[position]]) {
      holders_[--starts_[coordinate]] = {position, values_[entry++]};
    }
  }
}

void SparseVectors::add_products(Index node, std::span<float> products) const {
  std::int64_t entry = pattern_.offsets()[node];
  for (const Index coordinate : pattern_[node]) {
    const float value = values_[entry++];
    for (std::int64_t i = starts_[coordinate]; i < starts_[coordinate + 1]; ++i) {
      products[holders_[i].node] += value * holders_[i].similarity;
    }
  }
}

Neighbours nearest_by_cosine(const Search& search, const Adjacency& pattern,
                             std::vector<float> values, std::span<const Index> candidates) {
  scale_to_unit_length(pattern, values);
  const SparseVectors vectors(pattern, std::move(values), candidates);
  return nearest(search, candidates, [&](Index begin, Index end, std::span<float> similarities) {
    for (Index node = begin; node < end; ++node) {
      vectors.add_products(node, similarities.subspan((node - begin) * candidates.size()));
    }
  });
}

std::vector<Index> first_nodes(Index count) {
  std::vector<Index> nodes(count);
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

}  // namespace hgcn::fusion
