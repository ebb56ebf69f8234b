#include "hgcn/ops/walks.hpp"

#include <cmath>
#include <map>
#include <numeric>

#include <gmock/gmock.h>

#include "hgcn/ops/alias_table.hpp"
#include "support/errors.hpp"

namespace hgcn {
namespace {

// A triangle, a square, a leaf and a loop: every kind of step is missing somewhere.
Adjacency small_graph() {
  return Adjacency::undirected(
      std::vector<Pair>{{0, 1}, {0, 2}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 2}, {5, 6}, {1, 1}}, 7);
}

std::vector<Index> first_nodes(Index count) {
  std::vector<Index> nodes(count);
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

void expect_frequency(double count, double draws, double chance) {
  EXPECT_NEAR(count, draws * chance, 1 + 4.5 * std::sqrt(draws * chance * (1 - chance)));
}

class Bias : public ::testing::TestWithParam<std::pair<double, double>> {};

TEST_P(Bias, TransitionsFollowTheDefinition) {
  const auto [p, q] = GetParam();
  const Adjacency graph = small_graph();
  const Walker walker(graph, p, q);
  constexpr int kLength = 4;
  std::map<Pair, std::map<Index, int>> counts;
  for (int seed = 0; seed < 6000; ++seed) {
    const std::vector<Index> nodes = walker.walks(first_nodes(7), kLength, Random(seed));
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (i % kLength >= 2) {
        ASSERT_TRUE(graph.contains(nodes[i - 1], nodes[i]));
        ++counts[{nodes[i - 2], nodes[i - 1]}][nodes[i]];
      }
    }
  }
  ASSERT_EQ(counts.size(), graph.entries());
  for (auto& [edge, seen] : counts) {
    std::map<Index, double> weights;
    double total = 0;
    double draws = 0;
    for (const Index next : graph[edge.column]) {
      weights[next] = next == edge.row ? 1 / p : graph.contains(edge.row, next) ? 1 : 1 / q;
      total += weights[next];
      draws += seen[next];
    }
    for (const auto& [next, weight] : weights) {
      expect_frequency(seen[next], draws, weight / total);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Walks, Bias,
    ::testing::ValuesIn(std::vector<std::pair<double, double>>{
        {1, 1}, {0.5, 2}, {4, 0.25}, {0.1, 0.5}, {60, 30}, {1e12, 2e12}, {1e-12, 1}, {2, 1e-12}}));

TEST(Walks, LeaveAHugeHubAtAnyBias) {
  constexpr Index kLeaves = 50'000;
  std::vector<Pair> edges;
  for (Index leaf = 1; leaf <= kLeaves; ++leaf) {
    edges.push_back({0, leaf});
  }
  const Adjacency star = Adjacency::undirected(edges, kLeaves + 1);
  for (const double p : {1e-320, 1.0, 1e300}) {
    for (const double q : {1e-320, 1.0, 1e300}) {
      const std::vector<Index> nodes = Walker(star, p, q).walks(first_nodes(100), 80, Random(1));
      EXPECT_EQ(std::ranges::count(nodes, 0), nodes.size() / 2);
    }
  }
}

TEST(Walks, DoNotDependOnTheirCompany) {
  const Adjacency graph = small_graph();
  const Walker walker(graph, 0.5, 2);
  const std::vector<Index> both = walker.walks(std::vector<Index>{5, 3}, 30, Random(1));
  EXPECT_EQ(walker.walks(std::vector<Index>{3}, 30, Random(1)),
            std::vector(both.begin() + 30, both.end()));
}

TEST(Walks, RefuseADirectedGraph) {
  const Adjacency arrow(std::vector<Pair>{{0, 1}}, 2, 2);
  EXPECT_THAT(testing::message_of([&] { Walker(arrow, 1, 1); }),
              ::testing::HasSubstr("undirected"));
}

TEST(AliasTable, DrawsInProportion) {
  const std::vector<double> weights = {0, 5, 1, 0, 13, 0.5, 0.5};
  const AliasTable table(weights);
  Random random(1);
  constexpr int kDraws = 200'000;
  std::vector<int> counts(weights.size());
  for (int i = 0; i < kDraws; ++i) {
    ++counts[table.draw(random)];
  }
  for (std::size_t i = 0; i < weights.size(); ++i) {
    expect_frequency(counts[i], kDraws, weights[i] / 20);
  }
}

}  // namespace
}  // namespace hgcn
