#include <cmath>

#include <nlohmann/json.hpp>

#include "hgcn/data/identifiers.hpp"
#include "hgcn/data/study_archive.hpp"
#include "support/loading.hpp"

namespace hgcn::testing {
namespace {

using ::testing::ElementsAre;

class Studies : public Loading {
 protected:
  Studies() { folder.write("links.csv", "disease,mirna\nd1,m1\nd2,m2\nd3,m1\n"); }

  /// The study of links.csv and one side file, which `section` calls side.csv.
  LoadedStudy with(const std::string& section, const std::string& bytes) const {
    folder.write("side.csv", bytes);
    return load("links: links.csv\n" + section);
  }
  std::string refusal_of(const std::string& section, const std::string& bytes) const {
    return message_of([&] { with(section, bytes); });
  }
  Features features(const std::string& bytes) const {
    return with(kFeatures, bytes).study.nodes(Side::Rows).features;
  }

  const std::string kFeatures = "features: {disease: side.csv}";
  const std::string kTargets = "networks: [{file: side.csv, types: [mirna, gene]}]";
};

std::vector<std::int64_t> fates(const FileSummary& file) {
  return {file.rows, file.kept, file.merged, file.filtered, file.unmatched};
}

TEST(Identifiers, SpellingsOfOneNodeShareAKey) {
  for (const auto& [one, another] : {std::pair("hsa-mir-21 ", "hsa-mir-21"),
                                     {"\u00a0hsa-mir-21\u00a0", "hsa-miR-21"},
                                     {"7157.0", "7157"},
                                     {"100,507,436", "100507436"},
                                     {"MESH:D001943", "D001943"},
                                     {"MeSH:D001943", "d001943"},
                                     {"ENSG00000141510.16", "ENSG00000141510"},
                                     {"Breast\u00a0 Neoplasms", "breast neoplasms"}}) {
    EXPECT_EQ(identifier_key(one), identifier_key(another)) << one;
  }
  for (const char* whole :
       {"lnc-prkd1-2:5", "ac005154.6", "007", "1.10", "na", "nan", "ens1.2", "7."}) {
    EXPECT_EQ(identifier_key(whole), whole);
  }
}

TEST(Identifiers, SpreadsheetDamageIsToldFromRealNames) {
  for (const char* date : {"1-mar", "02-sep", "mar-01", "1-mar-20", "2020-03-01"}) {
    EXPECT_EQ(identifier_fault(date), IdentifierFault::Date) << date;
  }
  EXPECT_EQ(identifier_fault("1.00507e+08"), IdentifierFault::Rounded);
  EXPECT_EQ(identifier_fault("1,00507e+08"), IdentifierFault::Rounded);
  for (const char* name : {"oct-4", "march1", "2310009e13", "1e5", "7-marker", "na", "14-3-3"}) {
    EXPECT_EQ(identifier_fault(name), IdentifierFault::None) << name;
  }
}

TEST(Identifiers, MirnaRelativesShareStemLocusAndArm) {
  const Nodes nodes{.ids = {"hsa-mir-16", "hsa-mir-16-1", "hsa-miR-16-2-3p", "hsa-miR-16-5p",
                            "hsa-mir-16a", "hsa-mir-161", "mmu-mir-16"}};
  const NodeIndex index(nodes);
  EXPECT_THAT(index.relatives("hsa-mir-16-1-3p"), ElementsAre(0, 1));
  EXPECT_THAT(index.relatives("hsa-mir-16-2"), ElementsAre(0, 2, 3));
  EXPECT_THAT(index.relatives("hsa-mir-16-5p"), ElementsAre(0, 1));
  EXPECT_THAT(index.relatives("cel-mir-16"), ElementsAre());
  EXPECT_THAT(index.relatives("hsa-mir-16*"), ElementsAre());
}

TEST(Identifiers, LookupTakesNamesAndSuggestsCloseOnes) {
  const Nodes nodes{.type = "disease",
                    .ids = {"D1", "D2", "D3", "D4"},
                    .names = {"Osteosarcoma", "Carcinoma, Hepatocellular", "Twin", "twin"}};
  const NodeIndex index(nodes);
  EXPECT_EQ(index.require("MESH:d2 "), 1);
  EXPECT_EQ(index.require("osteosarcoma"), 0);
  EXPECT_THAT(message_of([&] { index.require("Osteosarkoma"); }),
              says("did you mean 'Osteosarcoma'"));
  EXPECT_THAT(index.why_not("hepato"), says("did you mean 'Carcinoma, Hepatocellular'"));
  EXPECT_THAT(message_of([&] { index.require("Twin"); }), says("D3, D4"));
}

TEST_F(Studies, NodesAreScopedByTypeAndShownAsFirstSpelled) {
  const LoadedStudy loaded = load_links(
      "a.csv", "disease,mirna\nNA,nan\n1,1\nBreast Neoplasms,007\nbreast neoplasms,7\n1.0,1 \n");
  EXPECT_EQ(links_of(loaded.study),
            (Texts{"1 1", "Breast Neoplasms 007", "Breast Neoplasms 7", "NA nan"}));
  EXPECT_THAT(fates(loaded.summary.files[0]), ElementsAre(5, 4, 1, 0, 0));
}

TEST_F(Studies, RowOrderDoesNotMoveAnything) {
  EXPECT_EQ(fingerprint(load_links("a.csv", "d3,m1\nd2,m2\nd1,m1\n").study),
            fingerprint(load("links: links.csv").study));
}

TEST_F(Studies, DamagedIdentifiersAreReportedWithTheirLine) {
  EXPECT_THAT(refusal_of(kTargets, "m1,7157\nm2,1.00507E+08\n"), says("side.csv:2", "1.00507E+08"));
  const LoadedStudy loaded = with(kTargets, "m1,TP53\nm2,1-Mar\nm2,\nm1,-\n");
  EXPECT_EQ(edges_of(loaded.study), Texts{"m1 TP53"});
  EXPECT_THAT(fates(loaded.summary.files[1]), ElementsAre(4, 1, 0, 3, 0));
  EXPECT_THAT(loaded.summary.warnings, ElementsAre(says("side.csv:2", "1-Mar")));
}

TEST_F(Studies, RepeatsMergeAndKeepTheEarliestDate) {
  const std::string text = "disease,mirna,year\nd1,m1,2012\nd1,m1,2009\nD1,m1,\nd2,m1,NA\n";
  const Study study = load_links("a.csv", text, "date: year").study;
  ASSERT_EQ(study.dates().size(), 2);
  EXPECT_EQ(study.dates()[0], 2009);
  EXPECT_TRUE(std::isnan(study.dates()[1]));
  EXPECT_THAT(refusal("a.csv", text + "d3,m1,01/02/2010\n", "date: year"),
              says("a.csv:6", "01/02"));
  EXPECT_THAT(refusal("a.csv", text + "d3,m1,2010-02-01\n", "date: year"), says("a.csv:6"));

  const LoadedStudy loaded =
      with("networks: [{file: side.csv, types: [gene, gene]}]", "b,a\na,b\nA,c\n");
  EXPECT_EQ(edges_of(loaded.study), (Texts{"a b", "a c"}));
  EXPECT_THAT(fates(loaded.summary.files[1]), ElementsAre(3, 2, 1, 0, 0));
  EXPECT_THAT(loaded.summary.files[1].merged_examples, ElementsAre("a with b"));
}

TEST_F(Studies, NodesAddCandidatesAndNamesOnlyLabelThem) {
  const std::string table = "id,name\nd9,Gout\nD1,Acne\n";
  const Study listed = with("nodes: {disease: side.csv}", table).study;
  EXPECT_EQ(listed.nodes(Side::Rows).ids, (Texts{"d1", "d2", "d3", "d9"}));
  EXPECT_EQ(listed.nodes(Side::Rows).names, (Texts{"Acne", "", "", "Gout"}));
  EXPECT_EQ(with("names: {disease: side.csv}", table).study.nodes(Side::Rows).names,
            (Texts{"Acne", "", ""}));
  EXPECT_EQ(with("nodes: {mirna: side.csv}", "miRNA\nbantam\n").study.columns(), 3);
  EXPECT_THAT(refusal_of("nodes: {diseases: side.csv}", table), says("did you mean 'disease'"));
}

TEST_F(Studies, RequireKeepsWhatTheGeneNetworkSupports) {
  folder.write("ppi.csv", "g1,g2\n");
  const std::string networks =
      "networks: [{file: side.csv, types: [mirna, gene]}, {file: ppi.csv, types: [gene, gene]}]";
  const std::string targets = "m1,g1\nm1,g9\nm2,g9\nm7,g2\nm7,g8\n";
  const Study all = with(networks, targets).study;
  EXPECT_EQ(all.links().size(), 3);
  EXPECT_EQ(all.side_data().nodes("gene").ids, (Texts{"g1", "g2", "g9"}));

  const LoadedStudy kept = with(networks + "\nrequire: gene", targets);
  EXPECT_EQ(links_of(kept.study), (Texts{"d1 m1", "d3 m1"}));
  EXPECT_EQ(kept.study.rows(), 2);
  EXPECT_EQ(kept.study.side_data().nodes("gene").size(), 2);
  EXPECT_THAT(fates(kept.summary.files[0]), ElementsAre(3, 2, 0, 1, 0));
  EXPECT_THAT(fates(kept.summary.files[1]), ElementsAre(5, 1, 0, 2, 2));
  EXPECT_THAT(refusal_of(kTargets + "\nrequire: gene", targets), says("require", "[gene, gene]"));
}

TEST_F(Studies, NetworkBetweenTheLinkedTypesIsRefused) {
  EXPECT_THAT(refusal_of("networks: [{file: side.csv, types: [miRNA, disease]}]", "m1,d1\n"),
              says("networks.0.types", "test links"));
}

TEST_F(Studies, SideDataJoinOnTheMirnaStem) {
  folder.write("links.csv",
               "disease,mirna\nd1,hsa-let-7a\nd1,hsa-mir-21\nd1,hsa-miR-9-3p\nd1,hsa-miR-9-5p\n");
  folder.write("mature.fa",
               ">cel-let-7a-5p\nGGGG\n>hsa-let-7a-1 MI01\nacgu\nAA\n>hsa-mir-9-1|x\r\nCC\r\n");
  const LoadedStudy loaded = with(
      kTargets + "\nsequences: {mirna: mature.fa}",
      "hsa-miR-21-5p,g1\nhsa-miR-21-3p,g2\nhsa-miR-21-3p,g1\nhsa-miR-9-5p,g3\nmmu-miR-21,g4\n");
  EXPECT_EQ(edges_of(loaded.study), (Texts{"hsa-mir-21 g1", "hsa-mir-21 g2", "hsa-miR-9-5p g3"}));
  EXPECT_THAT(fates(loaded.summary.files[1]), ElementsAre(5, 3, 1, 0, 1));
  EXPECT_EQ(loaded.study.nodes(Side::Columns).sequences,
            (TextLists{{"ACGTAA"}, {}, {"CC"}, {"CC"}}));
  EXPECT_THAT(format_summary(loaded.summary), says("stem", "hsa-miR-21-5p to hsa-mir-21"));
}

TEST_F(Studies, OwnProfileOutranksThoseOfRelatives) {
  folder.write("links.csv", "disease,mirna\nd1,mir-1\nd1,mir-2\n");
  const Study study =
      with("features: {mirna: side.csv}", "mir-1,1\nmir-1-5p,9\nmir-2-5p,2\nmir-2-3p,4\n").study;
  EXPECT_THAT(study.nodes(Side::Columns).features.values, ElementsAre(1, 3));
}

TEST_F(Studies, MapTranslatesOneToMany) {
  folder.write("map.csv", "protein,gene\np1,g1\np1,g2\np2,g3\np3,g3\n");
  const LoadedStudy loaded =
      with("networks: [{file: side.csv, types: [mirna, gene], map: {gene: map.csv}}]",
           "m1,p1\nm2,p2\nm2,p3\nm2,p4\n");
  EXPECT_EQ(edges_of(loaded.study), (Texts{"m1 g1", "m1 g2", "m2 g3"}));
  EXPECT_THAT(fates(loaded.summary.files.back()), ElementsAre(4, 2, 1, 0, 1));
  EXPECT_THAT(loaded.summary.files.back().unmatched_examples,
              ElementsAre("line 4: p4 is not in the map"));

  folder.write("names.csv", "id,name\nd1,Gout\nd2,Acne\n");
  const Study study =
      with("groups: {disease: {file: side.csv, map: {file: names.csv, columns: [name, id]}}}",
           "disease,group\nacne,skin|face\n")
          .study;
  EXPECT_EQ(study.nodes(Side::Rows).groups, (TextLists{{}, {"face", "skin"}, {}}));
}

TEST_F(Studies, LinksLostToAMapAreAWarning) {
  folder.write("map.csv", "d1,D01\nd2,D02\n");
  EXPECT_THAT(load("links: {file: links.csv, map: {disease: map.csv}}").summary.warnings,
              ElementsAre(says("1 of its 3 rows")));
}

TEST_F(Studies, SideFileThatMatchesNothingStopsTheRun) {
  EXPECT_THAT(refusal_of(kFeatures, "id,x\nGout,1\nAcne,2\n"),
              says("side.csv", "'Gout'", "'d1'", "map:"));
  EXPECT_THAT(refusal_of(kTargets, "g1,m1\ng2,m2\n"), says("side.csv", "'g1'", "'m1'"));
  folder.write("ppi.csv", "1,2\n2,3\n");
  const std::string data =
      "links: links.csv\nnetworks: [{file: side.csv, types: [mirna, gene]}, "
      "{file: ppi.csv, types: [gene, gene]}]";
  folder.write("side.csv", "m1,TP53\nm2,EGFR\n");
  EXPECT_THAT(refusal(data), says("ppi.csv", "'TP53'", "'1'"));
  EXPECT_THAT(refusal(data + "\nrequire: gene"), says("ppi.csv", "'TP53'", "'1'"));
  EXPECT_THAT(format_summary(inspect_study(parse_yaml(data, "config"), folder.path()).summary),
              says("2 rows", "What would stop a run", "'TP53'"));
}

TEST_F(Studies, FeaturesReadAsPeopleSaveThem) {
  for (const char* text :
       {"id,x,y\nd1,1.5,-2\nd3,3,3\n", "d3,3,3\nd1,1.5,\u22122\n", "id;x;y\nd1;1,5;-2\nd3;3;3,0\n",
        ",0,1\nd1,1.5,-2\nd3,3,3\n", "x,y\nd1,1.5,-2\nd3,3,3\n",
        "id,x,y,\nd1,1.5,-2,\nd3,3,3,\nd2,NA,,\n", "id,symbol,x,y\nd1,TP53,1.5,-2\nd3,EGFR,3,3\n",
        "gene,2010,2020\nd1,1.5,-2\nd3,3,3\nD1,1.50,-2\nd9,0,0\n",
        "#1.2\n2\t2\nName\tDescription\tx\ty\nd1\tGout\t1.5\t-2\nd3\tna\t3\t3\n",
        "#1.3\n2\t2\t0\t1\nid\tx\ty\ntissue\tskin\tbone\nd1\t1.5\t-2\nd3\t3\t3\n"}) {
    const Features read = features(text);
    EXPECT_THAT(read.values, ElementsAre(1.5, -2, 0, 0, 3, 3)) << text;
    EXPECT_THAT(read.present, ElementsAre(1, 0, 1)) << text;
  }
}

TEST_F(Studies, MissingFeaturesAreFilledAndCounted) {
  const LoadedStudy loaded = with(kFeatures, "id,x,y,z\nd1,1,NA,\nd2,,5,\nd3,3,7,nan\n");
  EXPECT_THAT(loaded.study.nodes(Side::Rows).features.values,
              ElementsAre(1, 6, 0, 2, 5, 0, 3, 7, 0));
  EXPECT_THAT(format_summary(loaded.summary), says("mean: 5"));
}

TEST_F(Studies, BadFeaturesNameLineAndColumn) {
  for (const std::string cell : {"inf", "high", "1e39", "\"1,5\""}) {
    EXPECT_THAT(refusal_of(kFeatures, "id,x,y\nd1,1,2\nd2,1," + cell), says("side.csv:3", "'y'"));
  }
  EXPECT_THAT(refusal_of(kFeatures, "id,x,y\nd1,1,2\nD1,1,3\n"),
              says("side.csv:3", "'y'", "line 2"));
  EXPECT_THAT(refusal_of(kFeatures, "id;x;y\nd1;1,5;1.234\n"), says("side.csv:2", "decimal mark"));
}

TEST_F(Studies, SequencesAndTreeNumbersTakeTheirNormalForm) {
  const std::string sequences = "sequences: {mirna: side.csv}";
  EXPECT_EQ(with(sequences, "mirna,accession,sequence\nm2,MI2,acgun\n")
                .study.nodes(Side::Columns)
                .sequences,
            (TextLists{{}, {"ACGTN"}}));
  EXPECT_THAT(refusal_of(sequences, "m1,ACGT\nm2,MI0002\n"), says("side.csv:2", "nucleotides"));
  EXPECT_EQ(with("ontology: {disease: side.csv}", "d1,C01.2|C02/C99\nd1,C01.2\n")
                .study.nodes(Side::Rows)
                .ontology,
            (TextLists{{"C01.2", "C02.C99"}, {}, {}}));
}

TEST_F(Studies, FramesReadAsFilesDo) {
  const Frame table{{{.name = "mirna", .codes = {0, 1, 1}, .labels = {"M1 ", "m2"}},
                     {.name = "gene", .numbers = {100507436, 7157, NAN}}}};
  const LoadedStudy loaded =
      load("links: links.csv\n" + kTargets, {{"side.csv", std::make_shared<const Frame>(table)}});
  EXPECT_EQ(edges_of(loaded.study), (Texts{"m1 100507436", "m2 7157"}));
  EXPECT_THAT(fates(loaded.summary.files[1]), ElementsAre(3, 2, 0, 1, 0));
}

TEST_F(Studies, ConfigsReadAsPeopleTypeThem) {
  folder.write("my links.csv", "disease,mirna,score\nd1,m1,0.01\nd2,m1,0\n");
  for (const char* config :
       {"\ufefflinks:\r\n  file: ./my links.csv\r\n  where: score > 1e-3\r\n",
        "links:\r  file: my links.csv\r  columns: ['1', 2]\r  where: score > 1e-3"}) {
    EXPECT_EQ(links_of(load(config).study), Texts{"d1 m1"});
  }
  EXPECT_THAT(refusal("links: a\nrequire:\u00a0gene\n"), says("config:2", "non-breaking"));
}

TEST_F(Studies, SummarySurvivesJson) {
  const ReadSummary summary = with(kTargets + "\nsimulated: true", "m1,g1\nm1,g1\nm9,g1\n").summary;
  const std::string text = format_summary(Json(summary).get<ReadSummary>());
  EXPECT_EQ(text, format_summary(summary));
  EXPECT_THAT(text, says("simulated", "3 rows: 1 kept, 1 merged, 0 filtered, 1 unmatched",
                         "line 3: m9", "3 disease nodes", "1 of 2 mirna nodes"));
}

}  // namespace
}  // namespace hgcn::testing
