#include "hgcn/pipeline/predict.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/stack.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "hgcn/io/table_writer.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace hgcn::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

/// Every disease scores the miRNAs alike, by popularity plus genes. Two members disagree on m4.
class WorkedModel : public Model {
 public:
  State state() const override { return {}; }

  at::Tensor score(const at::Tensor& rows, const at::Tensor& columns) const override {
    return (popular_ + genes_).index_select(0, columns).repeat({rows.size(0), 1});
  }
  at::Tensor score_new(const Study& extended, Side /*side*/) const override {
    return genes_ * extended.side_data().relation("disease", "gene").degree(study().rows());
  }
  std::optional<at::Tensor> score_members(const at::Tensor& rows,
                                          const at::Tensor& columns) const override {
    const at::Tensor doubt = (columns == 4) * 10;
    return at::stack({score(rows, columns) + doubt, score(rows, columns) - doubt});
  }
  std::optional<Attribution> attribute(const PairIndex& pairs) const override {
    return Attribution{{kPopularity, "genes"},
                       at::stack({popular_, genes_}, 1).index_select(0, pairs.columns)};
  }
  std::vector<Voter> voters(Pair /*pair*/) const override {
    return {
        {Side::Rows, 1, "groups", 1}, {Side::Rows, 3, "groups", 1}, {Side::Rows, 2, "genes", 0.5}};
  }
  std::optional<Precision> precision_at(Side /*side*/, int links, int k) const override {
    return Precision{k, 0.25, 40, links, links + 2};
  }

 private:
  void learn(const FitContext& /*context*/) override {}
  void load_state(const State& /*state*/) override {}

  at::Tensor popular_ = to_tensor(std::vector<float>{4, 1, -1, -1, -0.5});
  at::Tensor genes_ = to_tensor(std::vector<float>{0, 3, -1, -1, 0.5});
};

/// m0 to m4 have 3, 1, 0, 2 and 1 links; the disease "m4" has none, and no side data.
Study worked_study() {
  const Nodes diseases{.type = "disease",
                       .ids = {"D0", "D1", "D2", "m4"},
                       .names = {"Osteosarcoma", "Glioma", "=1+1", ""},
                       .sequences = {{"GGCTACCTCAGGGGTACCTCGGGGGGGGGGGGGGGGGGGG"}, {}, {}, {}}};
  const std::vector<std::string> let7 = {"TGAGGTAGTAGGTTGTATAGTT"};
  const Nodes mirnas{
      .type = "mirna", .ids = {"m0", "m1", "m2", "m3", "m4"}, .sequences = {{}, let7, {}, {}, {}}};
  std::vector<Network> networks = {{"disease", "gene", {{0, 0}, {0, 1}, {1, 4}}},
                                   {"mirna", "gene", {{1, 0}, {1, 2}, {3, 3}}},
                                   {"gene", "gene", {{1, 2}, {2, 3}}}};
  const Nodes genes{.type = "gene", .ids = {"g0", "g1", "g2", "g3", "g4"}};
  return {std::make_shared<const SideData>(std::vector{diseases, mirnas, genes}, networks),
          std::vector<Pair>{{0, 0}, {1, 0}, {2, 0}, {1, 1}, {1, 3}, {2, 3}, {2, 4}}};
}

TrainedModel fitted(const char* name, std::unique_ptr<Model> model = nullptr) {
  model = model ? std::move(model) : ModelSpec(name).make();
  const Context context;
  model->fit(worked_study(), {context, Random()});
  return {name, std::move(model)};
}

/// The cells of a column as they are printed.
std::vector<std::string> cells(const Frame& table, const std::string& name) {
  const auto column = std::ranges::find(table.columns, name, &Column::name);
  if (column == table.columns.end()) {
    return {"no such column"};
  }
  std::istringstream lines(to_tsv({{*column}}));
  std::vector<std::string> texts;
  for (std::string line; std::getline(lines, line);) {
    texts.push_back(line);
  }
  return {texts.begin() + 1, texts.end()};
}

class Predict : public ::testing::Test {
 protected:
  Json file(const std::string& text) const { return folder.write("list.tsv", text).string(); }
  std::string refusal(const PredictRequest& request) const {
    return message_of([&] { predict(trained, request); });
  }

  TrainedModel trained = fitted("degree", std::make_unique<WorkedModel>());
  TempFolder folder;
};

TEST_F(Predict, GivesEveryColumnOfAWorkedShortlist) {
  const Prediction found = predict(trained, {.nodes = {"osteosarcoma"}});
  // m2 and m3 tie, so the more popular comes first.
  EXPECT_EQ(to_tsv(found.table),
            "disease\tmirna\tscore\trank\tdisease_name\tpopularity_rank\tbest_rank\tworst_rank\t"
            "support\n"
            "D0\tm1\t4\t1\tOsteosarcoma\t2\t1\t2\tgenes\n"
            "D0\tm4\t0\t2\tOsteosarcoma\t2\t1\t4\tgenes\n"
            "D0\tm3\t-2\t3\tOsteosarcoma\t1\t2\t3\tpopularity only\n"
            "D0\tm2\t-2\t4\tOsteosarcoma\t4\t2\t4\tpopularity only\n");
  EXPECT_THAT(found.notes,
              ElementsAre("Osteosarcoma (D0) has 1 known link.",
                          AllOf(HasSubstr("1.0 of the top 4"), HasSubstr("1 to 3 known links"),
                                HasSubstr("lower bound"))));
}

TEST_F(Predict, RanksKnownLinksOnlyOnRequest) {
  const Frame table = predict(trained, {.nodes = {"D0"}, .top = 2, .known = true}).table;
  EXPECT_THAT(cells(table, "mirna"), ElementsAre("m0", "m1"));
  EXPECT_THAT(cells(table, "known"), ElementsAre("yes", "no"));
  EXPECT_THAT(cells(table, "popularity_rank"), ElementsAre("1", "3"));
}

TEST_F(Predict, RanksForANodeOfTheSecondType) {
  const Prediction found = predict(trained, {.nodes = {"M1"}});
  EXPECT_THAT(cells(found.table, "disease"), ElementsAre("D2", "D0", "m4"));
  EXPECT_THAT(cells(found.table, "disease_name"), ElementsAre("'=1+1", "Osteosarcoma", ""));
  EXPECT_THAT(found.notes, Contains(HasSubstr("scores all these candidates alike")));
}

TEST_F(Predict, NamesWhatIsWrongWithARequest) {
  EXPECT_THAT(refusal({.nodes = {"Osteosarkoma"}}), HasSubstr("did you mean 'Osteosarcoma'"));
  EXPECT_THAT(refusal({.nodes = {"glioma of the brain"}}), HasSubstr("did you mean 'Glioma'"));
  EXPECT_THAT(refusal({.nodes = {"m7"}}), HasSubstr("m7'; did you mean"));
  EXPECT_THAT(refusal({.nodes = {"m4"}}), HasSubstr("--type disease or --type mirna"));
  EXPECT_EQ(refusal({.nodes = {"m4"}, .type = "mirna"}), "no error");
  EXPECT_THAT(refusal({.nodes = {"D0", "m1"}}), HasSubstr("one type at a time"));
  EXPECT_THAT(refusal({}), HasSubstr("exactly one of"));
  EXPECT_THAT(refusal({.nodes = {"D0"}, .all = true}), HasSubstr("exactly one of"));
  EXPECT_THAT(refusal({.all = true, .top = -1}), HasSubstr("--top"));
  EXPECT_THAT(refusal({.all = true, .new_node = Json{{"genes", "x"}}}), HasSubstr("add --new"));
}

TEST_F(Predict, AllListsEveryUnknownPairNodeByNode) {
  const Frame table = predict(trained, {.all = true}).table;
  EXPECT_THAT(cells(table, "rank"),
              ElementsAre("1", "2", "3", "4", "1", "2", "1", "2", "1", "2", "3", "4", "5"));
  EXPECT_THAT(cells(predict(trained, {.all = true, .type = "mirna", .top = 1}).table, "mirna"),
              ElementsAre("m0", "m1", "m2", "m3", "m4"));
}

TEST_F(Predict, MarksWhatOnlyPopularitySupports) {
  const auto supports = [](const TrainedModel& model, const std::string& disease) {
    return cells(predict(model, {.nodes = {disease}, .type = "disease"}).table, "support");
  };
  EXPECT_THAT(supports(trained, "m4"), Each("popularity only"));
  EXPECT_THAT(supports(fitted("degree"), "D0"), Each("popularity only"));
  EXPECT_THAT(supports(fitted("gklomli"), "D0"),
              ::testing::UnorderedElementsAre("links", "links", "links", "popularity only"));
}

TEST_F(Predict, ScoresPairsInTheirOrderAndReportsUnknownNodesByRow) {
  const Prediction found = predict(
      trained, {.pairs = file("mirna\tdisease\nm3\tD0\nm1\tGliomma\nm0\tGlioma\nm1\tD0\n")});
  EXPECT_THAT(cells(found.table, "disease"), ElementsAre("D0", "Gliomma", "D1", "D0"));
  EXPECT_THAT(cells(found.table, "score"), ElementsAre("-2", "", "4", "4"));
  EXPECT_THAT(cells(found.table, "rank"), ElementsAre("3", "", "1", "1"));
  EXPECT_THAT(cells(found.table, "known"), ElementsAre("no", "", "yes", "no"));
  EXPECT_THAT(cells(found.table, "problem"),
              ElementsAre("", HasSubstr("did you mean 'Glioma'"), "", ""));
  EXPECT_THAT(found.notes, ElementsAre(AllOf(HasSubstr("1 of 4 rows"), HasSubstr("line 3"))));
  EXPECT_THAT(refusal({.pairs = file("disease\tmirna\nx\ty\n")}), HasSubstr("no row names"));
}

TEST_F(Predict, CountsHitsOnlyWhereTheIndependentListHasASay) {
  // The known link counts neither way, which leaves one of D0's four candidates to find.
  const Prediction found = predict(
      trained, {.nodes = {"D0", "D1"}, .top = 2, .validate = file("D0\tm0\nD0\tm4\nD9\tm4\n")});
  EXPECT_THAT(cells(found.table, "validated"), ElementsAre("no", "yes", "", ""));
  EXPECT_THAT(found.notes.back(), AllOf(HasSubstr("hit rate of 50.0%"),
                                        HasSubstr("base rate of 25.0%"), HasSubstr(" 0.0% for")));
}

TEST_F(Predict, RanksForANewNode) {
  const Json node = {{"id", "X"}, {"genes", file("g0\ng1\nnone\n")}};
  const Prediction found = predict(trained, {.new_type = "disease", .new_node = node, .top = 3});
  EXPECT_THAT(cells(found.table, "disease"), Each("X"));
  EXPECT_THAT(cells(found.table, "score"), ElementsAre("6", "1", "0"));
  EXPECT_THAT(cells(found.table, "support"),
              ElementsAre("side data", "side data", "popularity only"));
  EXPECT_THAT(found.notes, ElementsAre(HasSubstr("1 of the 3"), HasSubstr("new disease"),
                                       HasSubstr("lower bound")));
  EXPECT_THAT(refusal({.new_type = "disease", .new_node = Json{{"id", "d0"}, {"genes", {"g0"}}}}),
              HasSubstr("already has"));
}

/// Enough columns that the rows come in several blocks.
TEST(PredictInBlocks, GivesEachNodeItsBestAcrossBlocks) {
  constexpr Index kColumns = 1 << 18;
  std::vector<Nodes> types = {{"a", std::vector<std::string>(9, "a")}, {"b"}};
  types[1].ids.resize(kColumns);
  std::vector<Pair> links;
  for (Index row = 0; row < 9; ++row) {
    for (Index column = 0; column <= row; ++column) {
      links.push_back({row, kColumns - 1 - column});
    }
  }
  std::shared_ptr<Model> model = ModelSpec("degree").make();
  const Context context;
  model->fit({std::make_shared<const SideData>(types, std::vector<Network>()), links},
             {context, Random()});
  int blocks = 0;
  std::vector<int> best;
  predict_in_blocks({"degree", model}, {.all = true, .top = 1}, [&](const Frame& block) {
    ++blocks;
    for (const int column : block.columns[1].codes) {
      best.push_back(kColumns - 1 - column);
    }
  });
  EXPECT_GT(blocks, 1);
  EXPECT_THAT(best, ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, kColumns - 1));
  EXPECT_EQ(predict({"degree", model}, {.all = true, .top = 1}).table.columns[0].codes.size(), 9);
}

using Explain = Predict;

TEST_F(Explain, SeparatesWhatMovedTheScoreFromContext) {
  const Explanation found = explain(trained, "Osteosarcoma", "m1");
  EXPECT_THAT(cells(found.pair, "rank"), ElementsAre("1"));
  EXPECT_EQ(to_tsv(found.evidence),
            "evidence\teffect\tshare\ngenes\t3\t0.75\npopularity\t1\t0.25\n");
  EXPECT_THAT(cells(found.voters, "node"), ElementsAre("D1", "D2", "m4"));
  EXPECT_THAT(cells(found.shared, "node"), ElementsAre("g0"));
  EXPECT_EQ(to_tsv(found.network_paths), "type\tfrom\tvia\tto\ngene\tg1\t\tg2\n");
  EXPECT_EQ(to_tsv(found.seed_sites),
            "site\tseed\tmatch\tstart\tend\n"
            "8mer\tGAGGUAG\tCUACCUCA\t3\t10\n6mer\tGAGGUAG\tUACCUC\t15\t20\n");
  EXPECT_THAT(cells(found.link_paths, "mirna"), ElementsAre("m0"));
  EXPECT_THAT(cells(found.link_paths, "disease"), ElementsAre("Glioma"));
  const std::size_t context = found.text.find("CONTEXT");
  EXPECT_THAT(found.text.substr(0, context), AllOf(HasSubstr("Voters"), Not(HasSubstr("8mer"))));
  EXPECT_THAT(found.text.substr(context), HasSubstr("8mer"));
}

TEST_F(Explain, GoesThroughAThirdGeneIfNoEdgeJoinsTheTwo) {
  EXPECT_EQ(to_tsv(explain(trained, "D0", "m3").network_paths),
            "type\tfrom\tvia\tto\ngene\tg1\tg2\tg3\n");
}

TEST_F(Explain, CutsListsAndSaysSo) {
  const Explanation found = explain(trained, "D0", "m3", 1);
  EXPECT_THAT(cells(found.link_paths, "mirna"), ElementsAre("m0"));
  EXPECT_THAT(found.text, HasSubstr("and 1 more"));
}

TEST_F(Explain, SaysWhatAModelCannotGive) {
  const Explanation found = explain(fitted("svd"), "m1", "D0");
  EXPECT_THAT(found.notes, Contains(HasSubstr("svd cannot split its score")));
  EXPECT_THAT(cells(found.evidence, "share"), ElementsAre());
  EXPECT_THAT(cells(found.shared, "node"), ElementsAre("g0"));
}

TEST_F(Explain, NeedsOneNodeOfEachType) {
  EXPECT_THAT(message_of([&] { explain(trained, "D0", "D1"); }), HasSubstr("both disease"));
  EXPECT_THAT(message_of([&] { explain(trained, "Glioma", "m9"); }), HasSubstr("unknown mirna"));
  EXPECT_THAT(message_of([&] { explain(trained, "Gliom", "m1"); }), HasSubstr("'Glioma'"));
}

}  // namespace
}  // namespace hgcn::testing
