#include "hgcn/ops/walks.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include <hwy/cache_control.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/parallel.hpp"

namespace hgcn {
namespace {

// Keeps sums of weights finite. No walk could tell a larger weight from this one.
constexpr double kLargestWeight = 1e200;
// Rejection stalls when the heavy kind of step is absent. Giving up does not bias the draw,
// because each trial is independent of the last.
constexpr int kTrials = 32;

// Walks that advance side by side, so that their waits for memory overlap.
constexpr int kCompany = 16;
constexpr int kStepsPerCancelCheck = 64;
constexpr int kFilterBitsPerEntry = 2;

std::uint64_t edge_hash(Index first, Index second) {
  const std::uint64_t low = std::min(first, second);
  return Random(low << 32U | std::max(first, second)).next();
}

// A binary search without branches, which would be mispredicted half of the time.
bool holds(std::span<const Index> sorted, Index node) {
  const Index* first = sorted.data();
  for (std::size_t size = sorted.size(); size > 1; size -= size / 2) {
    first += (first[size / 2] <= node) * (size / 2);
  }
  return *first == node;
}

}  // namespace

Walker::Walker(const Adjacency& graph, double p, double q)
    : graph_(graph),
      back_(std::min(1 / p, kLargestWeight)),
      outward_(std::min(1 / q, kLargestWeight)) {
  if (!graph.is_symmetric()) {
    throw InputError("node2vec needs an undirected graph, which lists each edge both ways");
  }
  if (p != 1 || q != 1) {
    edge_filter_.resize(std::bit_ceil<std::size_t>(kFilterBitsPerEntry * graph.entries()));
    for (Index node = 0; node < graph.rows(); ++node) {
      for (const Index neighbour : graph[node]) {
        edge_filter_[edge_hash(node, neighbour) & (edge_filter_.size() - 1)] = true;
      }
    }
  }
}

std::vector<Index> Walker::walks(std::span<const Index> starts, int length, const Random& random,
                                 const Context& context) const {
  std::vector<Index> nodes(starts.size() * length);
  parallel_blocks(std::ssize(starts), kCompany, [&](std::int64_t begin, std::int64_t end) {
    std::vector<Random> streams;
    for (std::int64_t walk = begin; walk < end; ++walk) {
      nodes[walk * length] = starts[walk];
      streams.push_back(random.split(starts[walk]));
    }
    for (int i = 1; i < length; ++i) {
      if (i % kStepsPerCancelCheck == 1) {
        context.check_cancelled();
      }
      Index* column = &nodes[begin * length + i];
      for (std::size_t walk = 0; walk < streams.size(); ++walk) {
        Index* next = column + walk * length;
        *next = i == 1 || edge_filter_.empty() ? any_neighbour(next[-1], streams[walk])
                                               : step(next[-2], next[-1], streams[walk]);
        // The next step will most likely begin by drawing this neighbour.
        Random preview = streams[walk];
        hwy::Prefetch(&graph_[*next][preview.below(graph_.degree(*next))]);
      }
    }
  });
  return nodes;
}

bool Walker::adjacent(Index first, Index second) const {
  return edge_filter_[edge_hash(first, second) & (edge_filter_.size() - 1)] &&
         holds(graph_[first], second);
}

Index Walker::any_neighbour(Index node, Random& random) const {
  return graph_[node][random.below(graph_.degree(node))];
}

// Throws darts at one bar for each neighbour. The part of the backward bar that stands above the
// others is drawn separately, so that a small p wastes no darts (Yang et al. 2019).
Index Walker::step(Index previous, Index current, Random& random) const {
  const auto [low, high] = std::minmax({1.0, outward_});
  const double overhang = std::max(0.0, back_ - high);
  const double area = high * graph_.degree(current) + overhang;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Index next = any_neighbour(current, random);
    if (random.uniform() * area < overhang) {
      return previous;
    }
    const double height = random.uniform() * high;
    if (next == previous ? height < back_
                         : height < low || adjacent(previous, next) == (outward_ < 1)) {
      return next;
    }
  }
  return step_by_counting(previous, current, random);
}

// Takes time in proportion to the smaller of the two degrees, so a hub costs little.
Index Walker::step_by_counting(Index previous, Index current, Random& random) const {
  std::span<const Index> fewer = graph_[previous];
  std::span<const Index> more = graph_[current];
  if (fewer.size() > more.size()) {
    std::swap(fewer, more);
  }
  std::vector<Index> shared;
  std::ranges::copy_if(fewer, std::back_inserter(shared),
                       [&](Index node) { return node != previous && holds(more, node); });
  const auto near = static_cast<Index>(shared.size());
  const Index far = graph_.degree(current) - 1 - near;

  const double draw = random.uniform() * (near + outward_ * far + back_);
  if (draw < near) {
    return shared[random.below(near)];
  }
  if (draw >= near + outward_ * far) {
    return previous;
  }
  Index next = previous;
  while (next == previous || adjacent(previous, next)) {
    next = any_neighbour(current, random);
  }
  return next;
}

}  // namespace hgcn
