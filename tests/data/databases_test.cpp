#include <cstdlib>

#include "support/loading.hpp"

namespace hgcn::testing {
namespace {

/// The entries of docs/databases.md, on real downloads under `HGCN_DATA`.
class Databases : public ::testing::Test {
 protected:
  void SetUp() override {
    const char* const given = std::getenv("HGCN_DATA");
    if (given == nullptr || !std::filesystem::exists(std::filesystem::path(given) / "formats")) {
      GTEST_SKIP() << "HGCN_DATA does not name a folder with the real data";
    }
    folder = given;
  }

  LoadedStudy load(const std::string& data) const {
    return load_study(parse_yaml(data, "config"), folder);
  }
  /// The account of a network, which is read beside some links.
  FileSummary network(const std::string& entry) const {
    return load("links: hmdd2/links.tsv\nnetworks:\n- " + entry).summary.files.back();
  }

  std::filesystem::path folder;
};

TEST_F(Databases, HgcnmdaFilesGiveThePapersCounts) {
  const LoadedStudy loaded = load(R"(
root: hgcnmda
links: {file: bio-diease-mirna.csv, types: [disease, mirna]}
networks:
  - {file: bio-diease-gene.csv, types: [disease, gene]}
  - {file: bio-mirna-gene.csv, types: [mirna, gene]}
  - {file: bio-ppi.csv, types: [gene, gene]}
require: gene
names: {disease: ../mesh/disease_tree.tsv}
ontology: {disease: ../mesh/tree-numbers.tsv}
groups: {mirna: ../mirbase/family.tsv}
sequences: {mirna: [../mirbase/hairpin.tsv, ../mirbase/mature.tsv]})");
  EXPECT_THAT(format_summary(loaded.summary),
              says(" 390 disease nodes", " 567 mirna nodes", " 7,040 links", " 19,081 gene nodes",
                   " 715,612 gene-gene edges", "390 of 390 disease"));
}

TEST_F(Databases, LncrnaSnpNeedsNoOptionsWithOrWithoutHeaders) {
  const Study study = load(R"(
root: lncrnasnp
links: links.tsv
nodes: {lncrna: lncrna_nodes.tsv, mirna: mirna_nodes.tsv}
features: {lncrna: lncrna_expression.tsv, mirna: mirna_expression.tsv}
sequences: {lncrna: sources/lncRNAseq.csv, mirna: sources/miRNAseq.csv})")
                          .study;
  EXPECT_EQ(study.pair_count(), 780 * 275);
  EXPECT_EQ(study.links().size(), 5118);
  EXPECT_EQ(std::ranges::count(study.nodes(Side::Rows).features.present, 1), 447);
  EXPECT_EQ(links_of(load("links: lncrnasnp/sources/lncRNA-miRNA_idlist.txt").study),
            links_of(study));
}

TEST_F(Databases, OtherTablesNeedNoOptions) {
  for (const auto& [file, rows] : {std::pair("hmdd2/links.tsv", 5430),
                                   {"hmdd32/links.tsv", 16068},
                                   {"dbdemc/links.tsv", 7616},
                                   {"mirbase/aliases.tsv", 5681}}) {
    EXPECT_EQ(load(std::string("links: ") + file).summary.files[0].rows, rows);
  }
}

TEST_F(Databases, MirbaseGivesOnlyTheStudysSpecies) {
  const std::string links = "links: lncrnasnp/links.tsv\nsequences: {mirna: mirbase/";
  EXPECT_EQ(load(links + "mature.fa}").study.nodes(Side::Columns).sequences,
            load(links + "mature.tsv}").study.nodes(Side::Columns).sequences);
}

TEST_F(Databases, MirTarBaseIsFiltered) {
  const FileSummary file = load(R"(
links: {file: formats/miRTarBase_SE_WR.head.csv, types: [mirna, gene],
        columns: [miRNA, Target Gene (Entrez ID)], where: Support Type == Functional MTI})")
                               .summary.files[0];
  EXPECT_EQ(file.rows, 199);
  EXPECT_GT(file.kept, 50);
  EXPECT_GT(file.filtered, 0);
}

TEST_F(Databases, BiogridAndStringAreFiltered) {
  const FileSummary biogrid =
      network(R"({file: formats/biogrid_excerpt.tab3.txt, types: [gene, gene],
    columns: [Entrez Gene Interactor A, Entrez Gene Interactor B],
    where: {Organism ID Interactor A: 9606, Organism ID Interactor B: 9606}})");
  EXPECT_GT(biogrid.kept, 5);
  EXPECT_GT(biogrid.filtered, 5);
  const FileSummary string = network(
      "{file: formats/string_links_detailed_excerpt.txt, "
      "types: [gene, gene], where: combined_score >= 700}");
  EXPECT_EQ(string.rows, 14);
  EXPECT_EQ(string.kept, 2);
  EXPECT_EQ(network("{file: formats/human.entrez_2_string.2018.excerpt.tsv.gz, "
                    "types: [protein, gene], columns: [3, 2]}")
                .kept,
            19);
}

TEST_F(Databases, DisgenetAndCtdJoinByName) {
  const FileSummary disgenet = network(
      "{file: formats/disgenet_v3_curated.head.txt, "
      "types: [disease, gene], columns: [diseaseName, geneId], where: score >= 0.3}");
  EXPECT_GT(disgenet.kept, 5);
  const Study study = load(R"(
links: {file: formats/CTD_diseases.head.tsv, types: [disease, name], columns: [DiseaseID, DiseaseName]}
ontology: {disease: {file: formats/CTD_diseases.head.tsv, columns: [DiseaseID, TreeNumbers]}})")
                          .study;
  EXPECT_GT(study.rows(), 100);
  EXPECT_EQ(std::ranges::count(study.nodes(Side::Rows).ontology, Texts()), 0);
}

#ifdef HGCN_WITH_ARCHIVES
TEST_F(Databases, WorkbooksLoadAndJoinThroughAMap) {
  const LoadedStudy loaded = load(R"(
links:
  file: formats/hmdd32_alldata.xlsx
  types: [disease, mirna]
  columns: [disease, mir]
  date: pmid
  map: {disease: {file: mesh/disease_tree.tsv, columns: [name, mesh_id]}}
networks:
  - {file: formats/miRTarBase_excerpt.xlsx, types: [mirna, gene],
     columns: [miRNA, Target Gene (Entrez Gene ID)], where: Species (miRNA) == Homo sapiens}
ontology: {disease: mesh/disease_tree.tsv})");
  EXPECT_EQ(loaded.summary.files[0].rows, 35547);
  EXPECT_GT(loaded.study.links().size(), 9000);
  EXPECT_THAT(edges_of(loaded.study), ::testing::Contains("hsa-mir-20a 3091"));
  EXPECT_EQ(std::ranges::count(loaded.study.nodes(Side::Rows).ontology, Texts()), 0);
}
#endif

}  // namespace
}  // namespace hgcn::testing
