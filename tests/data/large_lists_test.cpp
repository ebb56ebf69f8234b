// Files long enough for the reader to look ahead on several threads, and the graphs made of them.
#include <set>

#include <omp.h>

#include "hgcn/core/random.hpp"
#include "support/loading.hpp"

namespace hgcn::testing {
namespace {

using LargeLists = Loading;

constexpr int kLongFile = 60'000;

struct SavedList {
  std::string bytes;
  std::set<std::string> links;
  std::int64_t rows = 0;
  std::int64_t filtered = 0;
};

// NOLINTBEGIN(performance-inefficient-string-concatenation)
/// Mostly plain rows, with every kind of line between them that needs a closer look.
SavedList untidy_list(const std::string& line_end) {
  Random random(1);
  SavedList list{.bytes = "note,mirna,disease" + line_end};
  for (int i = 0; i < kLongFile; ++i) {
    const std::string disease = "D" + std::to_string(random.below(1 + (i / 100)));
    const std::string mirna = (i % 2 == 0 ? "hsa-miR-" : "m") + std::to_string(random.below(300));
    const std::string plain = "x," + mirna + "," + disease;
    const std::vector<std::string> odd = {"\"x\",\"" + mirna + "\",\"" + disease + "\"",
                                          "x, " + mirna + " ," + disease + ",",
                                          // The middle line of this note would be a link by itself.
                                          "\"see" + line_end + "x,m0,hsa-miR-0" + line_end +
                                              "x,m1,D0" + line_end + "\"," + mirna + "," + disease};
    const std::int64_t kind = random.below(400);
    list.bytes += (kind < std::ssize(odd) ? odd[kind] : plain) + line_end;
    list.links.insert(disease + " " + mirna);
    ++list.rows;
    if (kind == 3 || kind == 4) {
      list.bytes += (kind == 3 ? "#" + plain : "") + line_end;
    } else if (kind == 5 || kind == 6) {
      list.bytes += (kind == 5 ? "x,," + disease : "note,mirna,disease") + line_end;
      ++list.rows;
      ++list.filtered;
    }
  }
  return list;
}
// NOLINTEND(performance-inefficient-string-concatenation)

TEST_F(LargeLists, EveryRowIsReadOnceWhateverLiesBetween) {
  for (const std::string line_end : {"\n", "\r\n", "\r"}) {
    const SavedList list = untidy_list(line_end);
    const LoadedStudy data = load_links("links.csv", list.bytes, "columns: [disease, mirna]");
    const Texts links = links_of(data.study);
    EXPECT_TRUE(std::set(links.begin(), links.end()) == list.links);
    EXPECT_EQ(data.summary.files[0].rows, list.rows);
    EXPECT_EQ(data.summary.files[0].filtered, list.filtered);
  }
}

TEST_F(LargeLists, AFaultNearTheEndNamesItsLine) {
  const std::string bytes = untidy_list("\n").bytes;
  const std::string line = std::to_string(std::ranges::count(bytes, '\n') + 1);
  EXPECT_THAT(refusal("links.csv", bytes + "x,m1\nx,m1,D0\n", "columns: [disease, mirna]"),
              says("links.csv:" + line + ":", "has 2 cells"));
}

TEST(LargeGraphs, ListsAreSortedAndDistinctOnAnyNumberOfThreads) {
  constexpr Index kNodes = 900;
  Random random(2);
  std::vector<Pair> pairs(300'000);
  std::set<Pair> given;
  std::set<Pair> flipped;
  for (Pair& pair : pairs) {
    pair = {Index(2 * random.below(kNodes / 2)), Index(random.below(kNodes - 1))};
    given.insert(pair);
    flipped.insert({pair.column, pair.row});
  }
  std::set<Pair> both = given;
  both.insert(flipped.begin(), flipped.end());
  const int before = omp_get_max_threads();
  for (const int threads : {1, 3, before}) {
    omp_set_num_threads(threads);
    const Adjacency graph(pairs, kNodes, kNodes);
    EXPECT_TRUE(std::ranges::equal(graph.pairs(), given));
    EXPECT_TRUE(std::ranges::equal(graph.transposed().pairs(), flipped));
    EXPECT_TRUE(std::ranges::equal(Adjacency::undirected(pairs, kNodes).pairs(), both));
  }
}

TEST(LargeGraphs, SymmetryCoversPatternAndWeights) {
  const std::vector<Pair> ring = {{0, 1}, {1, 2}, {2, 0}, {1, 1}};
  EXPECT_FALSE(Adjacency(ring, 3, 3).is_symmetric());
  const Adjacency graph = Adjacency::undirected(ring, 3);
  EXPECT_TRUE(graph.is_symmetric());
  std::vector<float> weights;
  for (const Pair entry : graph.pairs()) {
    weights.push_back(entry.row + entry.column);
  }
  EXPECT_TRUE(graph.is_symmetric(std::as_bytes(std::span(weights))));
  std::swap(weights[0], weights[1]);
  EXPECT_FALSE(graph.is_symmetric(std::as_bytes(std::span(weights))));
}

}  // namespace
}  // namespace hgcn::testing
