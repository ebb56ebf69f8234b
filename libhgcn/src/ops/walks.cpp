#include "hgcn/ops/walks.hpp"

#include <algorithm>
#include <vector>

#include "hgcn/core/error.hpp"

namespace hgcn {
namespace {

// Keeps sums of weights finite. No walk could tell a larger weight from this one.
constexpr double kLargestWeight = 1e200;
// Rejection stalls when the heavy kind of step is absent. Giving up does not bias the draw,
// because each trial is independent of the last.
constexpr int kTrials = 32;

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
  const Adjacency mirror = graph.transposed();
  if (mirror.offsets() != graph.offsets() || mirror.targets() != graph.targets()) {
    throw InputError("node2vec needs an undirected graph, which lists each edge both ways");
  }
}

std::vector<Index> Walker::walks(std::span<const Index> starts, int length,
                                 const Random& random) const {
  std::vector<Index> nodes(starts.size() * length);
  std::vector<Random> streams(starts.size());
  for (std::size_t walk = 0; walk < starts.size(); ++walk) {
    nodes[walk * length] = starts[walk];
    streams[walk] = random.split(starts[walk]);
  }
  // The walks advance side by side, so that their waits for memory overlap.
  for (int i = 1; i < length; ++i) {
    const bool unbiased = i == 1 || (back_ == 1 && outward_ == 1);
    for (std::size_t walk = 0; walk < starts.size(); ++walk) {
      Index* next = &nodes[walk * length + i];
      *next = unbiased ? any_neighbour(next[-1], streams[walk])
                       : step(next[-2], next[-1], streams[walk]);
    }
  }
  return nodes;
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
    if (random.uniform() * area < overhang) {
      return previous;
    }
    const Index next = any_neighbour(current, random);
    const double height = random.uniform() * high;
    if (next == previous ? height < back_
                         : height < low || holds(graph_[previous], next) == (outward_ < 1)) {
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
  while (next == previous || holds(graph_[previous], next)) {
    next = any_neighbour(current, random);
  }
  return next;
}

}  // namespace hgcn
