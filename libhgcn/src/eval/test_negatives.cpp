#include "eval/test_negatives.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>

namespace hgcn {
namespace {

constexpr std::int64_t kAttemptsPerPair = 200;

/// `count` distinct numbers below `bound`, sorted (Floyd's algorithm).
std::vector<std::int64_t> distinct_below(std::int64_t bound, std::int64_t count, Random& random) {
  std::unordered_set<std::int64_t> chosen(count);
  for (std::int64_t last = bound - count; last < bound; ++last) {
    if (!chosen.insert(random.below(last + 1)).second) {
      chosen.insert(last);
    }
  }
  std::vector<std::int64_t> sorted(chosen.begin(), chosen.end());
  std::ranges::sort(sorted);
  return sorted;
}

}  // namespace

RankedPairs ranked_pairs(const Study& study, const Fold& fold, Side query_side) {
  RankedPairs ranked{fold.whole_nodes.value_or(query_side)};
  if (!fold.whole_nodes) {
    ranked.nodes.resize(study.nodes(ranked.side).size());
    std::iota(ranked.nodes.begin(), ranked.nodes.end(), 0);
    return ranked;
  }
  for (const Pair link : fold.test) {
    ranked.nodes.push_back(end_of(link, ranked.side));
  }
  std::ranges::sort(ranked.nodes);
  ranked.nodes.erase(std::ranges::unique(ranked.nodes).begin(), ranked.nodes.end());
  return ranked;
}

std::int64_t count_unknown(const Study& study, const RankedPairs& ranked) {
  std::int64_t count = 0;
  for (const Index node : ranked.nodes) {
    count += study.nodes(other(ranked.side)).size() - study.partners(ranked.side).degree(node);
  }
  return count;
}

std::vector<Pair> draw_uniform(const Study& study, const RankedPairs& ranked, std::int64_t count,
                               Random random) {
  const std::int64_t unknown = count_unknown(study, ranked);
  const std::vector<std::int64_t> ranks = distinct_below(unknown, std::min(count, unknown), random);
  std::vector<Pair> pairs;
  auto rank = ranks.begin();
  std::int64_t first = 0;
  for (const Index node : ranked.nodes) {
    const auto linked = study.partners(ranked.side)[node];
    const std::int64_t end = first + study.nodes(other(ranked.side)).size() - std::ssize(linked);
    for (Index skipped = 0; rank != ranks.end() && *rank < end; ++rank) {
      const auto position = static_cast<Index>(*rank - first);
      while (skipped < std::ssize(linked) && linked[skipped] <= position + skipped) {
        ++skipped;
      }
      pairs.push_back(pair_of(ranked.side, node, position + skipped));
    }
    first = end;
  }
  return pairs;
}

std::vector<Pair> draw_degree_matched(const Study& study, const RankedPairs& ranked,
                                      std::int64_t count, Random random) {
  // The end of a random link is a node drawn in proportion to its degree.
  const Adjacency& partners = study.partners(ranked.side);
  std::vector<Index> ends;
  for (const Index node : ranked.nodes) {
    ends.insert(ends.end(), partners.degree(node), node);
  }
  std::vector<Pair> pairs;
  for (std::int64_t left = count * kAttemptsPerPair; left > 0 && std::ssize(pairs) < count;
       --left) {
    const Index node = ends[random.below(std::ssize(ends))];
    const Index partner = partners.targets()[random.below(partners.entries())];
    if (!partners.contains(node, partner)) {
      pairs.push_back(pair_of(ranked.side, node, partner));
    }
  }
  return pairs;
}

}  // namespace hgcn
