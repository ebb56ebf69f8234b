#include "hgcn/data/simulate.hpp"

#include "hgcn/data/study_archive.hpp"
#include "support/loading.hpp"

namespace hgcn::testing {
namespace {

using Simulations = Loading;

TEST_F(Simulations, FilesLoadAsTheStudyInMemory) {
  const auto config = write_simulation(folder / "new", {}, {.seed = 3});
  const LoadedStudy loaded = load_study(read_yaml(config)["data"], config.parent_path());
  EXPECT_TRUE(loaded.summary.simulated);
  EXPECT_EQ(fingerprint(loaded.study), fingerprint(simulate({}, {.seed = 3})));
  EXPECT_NE(fingerprint(loaded.study), fingerprint(simulate({}, {.seed = 4})));
}

TEST_F(Simulations, OnlyAnEarlierSimulationIsReplaced) {
  write_simulation(folder / "new");
  EXPECT_NO_THROW(write_simulation(folder / "new"));
  const auto mine = folder.write("links.tsv", "mine");
  EXPECT_THAT(message_of([&] { write_simulation(folder.path()); }), says("links.tsv"));
  EXPECT_EQ(contents(mine), "mine");
}

TEST_F(Simulations, SavedStudyWithBytesThatAreNoTextIsRefused) {
  Archive archive = to_archive(simulate());
  Array& ids = archive.arrays.at("study/nodes/0/ids/bytes");
  const std::string damaged(ids.bytes.size(), '\xff');
  ids.bytes = damaged;
  EXPECT_THAT(message_of([&] { study_from_archive(archive); }), says("not UTF-8"));
}

TEST_F(Simulations, CountsAreExact) {
  const Study dense =
      simulate({.rows = 20, .columns = 30, .links = 300, .genes = 9, .protein_edges = 18});
  EXPECT_EQ(dense.pair_count(), 600);
  EXPECT_EQ(dense.links().size(), 300);
  EXPECT_EQ(dense.side_data().relation("gene", "gene").entries(), 36);
  EXPECT_EQ(simulate({.scale = 2}).links().size(), 3000);
  EXPECT_THAT(message_of([] { simulate({.links = 10'000}); }), says("at most 9,600"));
}

TEST_F(Simulations, DegreesAreSkewedAndLinksFollowModules) {
  const Study study = simulate({.scale = 4});
  const Nodes& diseases = study.nodes(Side::Rows);
  std::vector<Index> degrees;
  for (Index node = 0; node < study.rows(); ++node) {
    degrees.push_back(study.partners(Side::Rows).degree(node));
  }
  std::ranges::sort(degrees);
  EXPECT_GT(degrees.back(), 3 * degrees[degrees.size() / 2]);

  // Two diseases of one miRNA share a tree far more often than the 1 in 15 of chance.
  double together = 0;
  double compared = 0;
  const auto tree = [&](Index node) {
    return diseases.ontology[node][0].substr(0, diseases.ontology[node][0].find('.'));
  };
  for (Index mirna = 0; mirna < study.columns(); ++mirna) {
    if (const auto linked = study.partners(Side::Columns)[mirna]; linked.size() > 1) {
      together += tree(linked.front()) == tree(linked.back());
      ++compared;
    }
  }
  EXPECT_GT(together / compared, 0.3);
}

}  // namespace
}  // namespace hgcn::testing
