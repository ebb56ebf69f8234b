#include "hgcn/data/edge_list.hpp"
#include "hgcn/data/new_node.hpp"
#include "hgcn/data/pair_list.hpp"
#include "support/loading.hpp"

namespace hgcn::testing {
namespace {

using ::testing::ElementsAre;

class Lists : public Loading {
 protected:
  std::vector<Pair> pairs(const std::string& bytes, const PairListOptions& options = {}) {
    folder.write("pairs.csv", bytes);
    list = read_pair_list(parse_yaml("pairs.csv", "--pairs"), data, place, options);
    std::vector<Pair> found;
    for (const ListedPair& row : list.rows) {
      found.push_back(row.pair);
    }
    return found;
  }

  DescribedNode describe(const std::string& yaml, const std::string& file = "") const {
    folder.write("new.txt", file);
    return read_new_node(parse_yaml(yaml, "--new"), data, Side::Columns, place);
  }
  std::string refusal_of(const std::string& yaml, const std::string& file = "") const {
    return message_of([&] { describe(yaml, file); });
  }

  const SideData data{{{.type = "disease", .ids = {"D1", "D2"}, .names = {"Gout", "Acne"}},
                       {.type = "mirna",
                        .ids = {"mir-1", "mir-2"},
                        .features = {3, {1, 2, 3, 3, 4, 5}, {1, 1}, {"a", "b", "c"}},
                        .sequences = {{"ACGT"}, {}},
                        .groups = {{"one"}, {}}},
                       {.type = "gene", .ids = {"EGFR", "KRAS", "TP53"}}},
                      {{"mirna", "gene", {{0, 0}}}}};
  const InputPlace place{folder.path()};
  PairList list;
};

TEST_F(Lists, PairsKeepTheirOrderWhicheverColumnsHoldThem) {
  for (const char* text :
       {"D2,mir-1\nD1,mir-2\nD2,mir-1\n", "mir-1,acne\nmir-2,Gout\nmir-1,D2\n",
        "rank,mirna,disease\n1,mir-1,D2\n2,mir-2,D1\n3,mir-1,D2\n",
        "mirna,disease,mesh_id\nmir-1,Spots,D2\nmir-2,Podagra,D1\nmir-1,Spots,D2\n"}) {
    EXPECT_EQ(pairs(text), (std::vector<Pair>{{1, 0}, {0, 1}, {1, 0}})) << text;
  }
}

TEST_F(Lists, UnknownEndsAreKeptWithTheirLine) {
  const std::string text = "disease,mirna,Fold\nGoat,mir-1,2\n\nD1,miR-2-5p,1\n";
  EXPECT_EQ(pairs(text, {.further = {"repeat", "fold"}}), (std::vector<Pair>{{-1, 0}, {0, -1}}));
  EXPECT_EQ(list.rows[0].row, "Goat");
  EXPECT_EQ(list.rows[1].line, 4);
  EXPECT_THAT(list.rows[0].further, ElementsAre("", "2"));
  EXPECT_EQ(pairs(text, {.stems = true})[1], (Pair{0, 1}));
}

TEST_F(Lists, NewNodeTakesGenesFromFileOrList) {
  for (const char* file :
       {"TP53\negfr\nBRAF\n", "Gene symbol\nBRAF\nTP53\nEGFR\n", "BRAF\nTP53\nEGFR"}) {
    const DescribedNode read = describe("{id: x, targets: new.txt}", file);
    EXPECT_EQ(read.node.id, "x");
    EXPECT_THAT(read.node.neighbours.at("gene"), ElementsAre(0, 2));
    EXPECT_THAT(read.notes, ElementsAre(says("1 of the 3", "BRAF")));
  }
  EXPECT_THAT(describe("genes: [KRAS]").node.neighbours.at("gene"), ElementsAre(1));
  EXPECT_THAT(refusal_of("genes: [7157]"), says("'7157'", "'EGFR'"));
  EXPECT_THAT(refusal_of("genes: absent.txt"), says("no file"));
}

TEST_F(Lists, NewNodeTakesAProfileInAnyLayout) {
  for (const char* file :
       {"7,NA,9\n", "id\ta\tb\tc\nx\t7\t\t9\n", "7\nNA\n9\n", "a,7\nb,NA\nc,9\n", "C,9\na,7\nb,\n",
        "id,c,note,b,a\nx,9,fine,NA,7\n", "id,p,q,r\nx,7,,9\n"}) {
    EXPECT_THAT(describe("profile: new.txt", file).node.features, ElementsAre(7, 3, 9)) << file;
  }
  EXPECT_THAT(describe("profile: [7, 8, 9]").node.features, ElementsAre(7, 8, 9));
  EXPECT_THAT(refusal_of("profile: new.txt", "id,c,b,z\nx,1,2,3\n"), says("feature 'a'"));
  EXPECT_THAT(refusal_of("profile: [7, 8]"), says("3 numbers"));
}

TEST_F(Lists, NewNodeTakesSequencesAndGroups) {
  EXPECT_THAT(describe("sequence: ugca").node.sequences, ElementsAre("TGCA"));
  for (const char* file : {">x y\nUG\nCA\n", "UGCA\n", "x\tugca\n"}) {
    EXPECT_THAT(describe("sequence: new.txt", file).node.sequences, ElementsAre("TGCA")) << file;
  }
  EXPECT_THAT(describe("groups: [one, two]").notes, ElementsAre(says("'two'")));
  EXPECT_THAT(refusal_of("sequence: absent.fa"), says("no file"));
  EXPECT_THAT(refusal_of("ontology: C01"), says("no mirna of the study"));
  EXPECT_THAT(refusal_of("id: x"), says("needs"));
}

TEST_F(Lists, EdgeListBecomesAnUndirectedGraph) {
  folder.write("edges", "c b\nb a\nB c\n");
  const EdgeList edges = read_edge_list(parse_yaml("edges", "EDGES"), place);
  EXPECT_EQ(edges.ids, (Texts{"a", "b", "c"}));
  EXPECT_EQ(edges.graph.pairs(), (std::vector<Pair>{{0, 1}, {1, 0}, {1, 2}, {2, 1}}));
  EXPECT_EQ(edges.summary.merged, 1);
}

}  // namespace
}  // namespace hgcn::testing
