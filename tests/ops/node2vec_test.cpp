#include "hgcn/ops/node2vec.hpp"

#include <cmath>
#include <future>
#include <numeric>

#include <gmock/gmock.h>

#include "hgcn/core/random.hpp"
#include "hgcn/ops/device.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace hgcn {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr int kModuleSize = 20;
constexpr Node2vecOptions kQuick = {.dimensions = 20, .walks = 1, .length = 20};

// Modules of kModuleSize nodes; a tenth of the edges lead anywhere.
std::vector<Pair> modular_edges(Index nodes) {
  Random random(1);
  std::vector<Pair> edges;
  for (Index node = 0; node < nodes; ++node) {
    for (int edge = 0; edge < 4; ++edge) {
      const Index inside = node - node % kModuleSize + random.below(kModuleSize);
      edges.push_back({node, random.uniform() < 0.1 ? Index(random.below(nodes)) : inside});
    }
  }
  return edges;
}

Adjacency modular_graph(Index nodes) {
  return Adjacency::undirected(modular_edges(nodes), nodes);
}

// How often a node is nearer, by cosine, to a node of its module than to one of another.
double module_auroc(const std::vector<float>& embeddings, Index nodes) {
  const std::size_t width = embeddings.size() / nodes;
  const auto dot = [&](Index a, Index b) {
    const float* row = &embeddings[a * width];
    return std::inner_product(row, row + width, &embeddings[b * width], 0.0);
  };
  const auto nearness = [&](Index a, Index b) { return dot(a, b) / std::sqrt(dot(b, b)); };
  double wins = 0;
  for (Index node = 0; node < nodes; ++node) {
    wins += nearness(node, node ^ 1) > nearness(node, (node + kModuleSize) % nodes);
  }
  return wins / nodes;
}

struct Recorder : Monitor {
  void progress(const std::string& /*task*/, std::int64_t done, std::int64_t total) override {
    shares.push_back(static_cast<double>(done) / total);
  }
  void note(const std::string& text) override { notes.push_back(text); }
  bool cancelled() override { return !shares.empty() && shares.back() > stop_after; }

  double stop_after = 1;
  std::vector<double> shares;
  std::vector<std::string> notes;
};

TEST(Node2vec, SeparatesModulesInSmallAndLargeGraphs) {
  for (const auto& [nodes, length] : {std::pair(40, 80), std::pair(8000, 20)}) {
    const Node2vecOptions options = {.dimensions = 32, .length = length, .p = 0.5, .q = 2};
    EXPECT_GT(module_auroc(node2vec(modular_graph(nodes), options, {.cache = "off"}), nodes), 0.97);
  }
}

TEST(Node2vec, IsNotUpsetByAHubInEveryShard) {
  constexpr Index kNodes = 16'000;
  std::vector<Pair> edges = modular_edges(kNodes);
  for (Index node = 1; node < kNodes; ++node) {
    edges.push_back({0, node});
  }
  const std::vector<float> embeddings = node2vec(
      Adjacency::undirected(edges, kNodes), {.dimensions = 32, .length = 20}, {.cache = "off"});
  EXPECT_GT(module_auroc(embeddings, kNodes), 0.9);
  EXPECT_LT(std::ranges::max(embeddings), 10);
}

TEST(Node2vec, DependsOnTheSeedButNotOnTheThreadCount) {
  const Adjacency graph = modular_graph(8000);
  const auto run = [&](int threads, int seed) {
    const ThreadLimit limit(threads);
    return node2vec(graph, {.dimensions = 20, .walks = 1, .length = 20, .q = 0.5},
                    {.seed = seed, .cache = "off"});
  };
  const std::vector<float> serial = run(1, 1);
  EXPECT_EQ(run(2, 1), serial);
  EXPECT_EQ(run(5, 1), serial);
  EXPECT_NE(run(1, 2), serial);
}

TEST(Node2vec, GivesIsolatedNodesZeros) {
  const auto embed = [](const std::vector<Pair>& edges) {
    return node2vec(Adjacency::undirected(edges, 3), {.dimensions = 1}, {.cache = "off"});
  };
  EXPECT_THAT(embed({{0, 2}}), ElementsAre(::testing::Ne(0), 0, ::testing::Ne(0)));
  EXPECT_THAT(embed({}), ElementsAre(0, 0, 0));
}

TEST(Node2vec, RefusesOptionsOutOfRange) {
  EXPECT_THAT(testing::message_of([] { node2vec(modular_graph(40), {.window = 101}, {}); }),
              HasSubstr("window"));
}

class Node2vecCache : public ::testing::Test {
 protected:
  std::vector<float> run() { return node2vec(graph, kQuick, context); }
  std::vector<std::filesystem::path> entries() const {
    return {std::filesystem::directory_iterator(folder.path()), {}};
  }

  testing::TempFolder folder;
  Recorder recorder;
  Adjacency graph = modular_graph(200);
  Context context = {.cache = folder.path().string(), .monitor = &recorder};
};

TEST_F(Node2vecCache, SparesTheSecondRun) {
  const std::vector<float> first = run();
  EXPECT_EQ(recorder.shares.back(), 1);
  recorder.shares.clear();
  EXPECT_EQ(run(), first);
  EXPECT_TRUE(recorder.shares.empty());
  EXPECT_TRUE(recorder.notes.empty());
}

TEST_F(Node2vecCache, TellsApartGraphsOptionsAndSeeds) {
  run();
  Node2vecOptions options = kQuick;
  options.q = 1.0000001;
  node2vec(graph, options, context);
  context.seed = 1;
  run();
  graph = modular_graph(220);
  run();
  EXPECT_EQ(entries().size(), 4);
}

TEST_F(Node2vecCache, ReplacesADamagedEntry) {
  const std::vector<float> first = run();
  const std::filesystem::path entry = entries().at(0);
  const std::string whole = testing::contents(entry);
  std::string flipped = whole;
  flipped.back() ^= 1;
  for (const std::string& damaged : {flipped, whole.substr(0, whole.size() / 2), std::string()}) {
    folder.write(entry.filename().string(), damaged);
    recorder.notes.clear();
    EXPECT_EQ(run(), first);
    EXPECT_THAT(recorder.notes, ElementsAre(HasSubstr("again")));
    EXPECT_EQ(testing::contents(entry), whole);
  }
}

TEST_F(Node2vecCache, OnlyNotesThatItCannotBeWritten) {
  context.cache = (folder.write("file", "") / "cache").string();
  EXPECT_EQ(run(), node2vec(graph, kQuick, {.cache = "off"}));
  EXPECT_THAT(recorder.notes, ElementsAre(HasSubstr("not cached")));
}

TEST_F(Node2vecCache, CanBeShared) {
  context.monitor = nullptr;
  auto other = std::async(std::launch::async, [&] { return run(); });
  const std::vector<float> mine = run();
  EXPECT_EQ(other.get(), mine);
  EXPECT_EQ(run(), mine);
  EXPECT_EQ(entries().size(), 1);
}

TEST_F(Node2vecCache, KeepsNothingOfACancelledRun) {
  recorder.stop_after = 0.2;
  EXPECT_THROW(run(), Cancelled);
  EXPECT_LT(recorder.shares.back(), 0.3);
  EXPECT_TRUE(entries().empty());
}

}  // namespace
}  // namespace hgcn
