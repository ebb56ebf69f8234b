#include "hgcn/eval/splits.hpp"

#include <set>

#include <gmock/gmock.h>

#include "eval/fixtures.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace hgcn::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Splits : public ::testing::Test {
 protected:
  std::vector<Fold> split(const std::string& options, int seed = 0) const {
    return make_folds(study, options_of(options), seed);
  }
  std::string refusal(const std::string& options) const {
    return message_of([&] { split(options); });
  }
  std::vector<Fold> read(const std::string& text) const {
    return read_folds(study, folder.write("mine.csv", text));
  }
  std::string names(Pair pair) const {
    return study.nodes(Side::Rows).ids[pair.row] + "," +
           study.nodes(Side::Columns).ids[pair.column];
  }

  Study study = random_study(30, 40, 300);
  TempFolder folder;
};

std::vector<Pair> all_tests(std::span<const Fold> folds) {
  std::vector<Pair> links;
  for (const Fold& fold : folds) {
    links.insert(links.end(), fold.test.begin(), fold.test.end());
  }
  std::ranges::sort(links);
  return links;
}

TEST_F(Splits, LinkFoldsShareOutTheLinksEvenlyAndAfreshEachRepeat) {
  const std::vector<Fold> folds = split(R"({"folds": 4, "repeats": 2})");
  ASSERT_EQ(folds.size(), 8);
  EXPECT_EQ(all_tests(std::span(folds).first(4)), study.links());
  EXPECT_EQ(all_tests(std::span(folds).last(4)), study.links());
  EXPECT_LE(folds[0].test.size() - folds[3].test.size(), 1);
  EXPECT_NE(folds[0].test, folds[4].test);
  EXPECT_EQ(folds[0], split(R"({"folds": 4})")[0]);
  EXPECT_NE(folds[0], split(R"({"folds": 4})", 1)[0]);
}

TEST_F(Splits, HoldoutKeepsATenthForEachOfTestAndValidation) {
  const Fold fold = split(R"({"split": "holdout"})").at(0);
  const double links = study.links().size();
  EXPECT_NEAR(fold.test.size(), links / 10, 0.5);
  EXPECT_NEAR(fold.validation.size(), links / 10, 0.5);
  EXPECT_EQ(training_study(study, fold).links().size(), links - 2 * fold.test.size());
}

TEST_F(Splits, LeaveOneOutTakesEachLinkOrThoseOfNamedNodes) {
  EXPECT_EQ(split(R"({"split": "leave-one-out"})").size(), study.links().size());
  const std::vector<Fold> folds = split(R"({"split": "leave-one-out", "nodes": "M100002"})");
  EXPECT_TRUE(is_leave_one_out(folds));
  EXPECT_EQ(folds.size(), study.partners(Side::Columns).degree(2));
  EXPECT_EQ(folds.back().test[0].column, 2);
}

TEST_F(Splits, NodeFoldsLeaveNoLinkOfANodeOrItsGroup) {
  const std::vector<Fold> folds = split(R"({"split": "nodes", "type": "m", "groups": true})");
  EXPECT_EQ(all_tests(folds), study.links());
  for (const Fold& fold : folds) {
    std::set<Index> families;
    for (const Pair link : fold.test) {
      families.insert(link.column / 3);
    }
    const Study training = training_study(study, fold);
    for (const Pair link : training.links()) {
      ASSERT_FALSE(families.contains(link.column / 3));
    }
  }
}

TEST_F(Splits, TimeHoldsOutLaterLinksAndAloneKeepsDates) {
  const Fold fold = split(R"({"split": "time", "cutoff": 2015})").at(0);
  EXPECT_EQ(std::ranges::max(training_study(study, fold).dates()), 2015);
  EXPECT_EQ(std::ranges::min(study.with_links(fold.test).dates()), 2016);
  EXPECT_TRUE(training_study(study, split("{}")[0]).dates().empty());
}

TEST_F(Splits, SayWhyTheyCannotBeMade) {
  EXPECT_THAT(refusal(R"({"folds": 1000})"), HasSubstr("1000 folds need at least as many links"));
  EXPECT_THAT(refusal(R"({"split": "nodes", "folds": 31})"), HasSubstr("d nodes with links"));
  EXPECT_THAT(refusal(R"({"split": "nodes", "type": "gene"})"), HasSubstr("gene"));
  EXPECT_THAT(refusal(R"({"split": "time"})"), HasSubstr("evaluation.cutoff"));
  EXPECT_THAT(refusal(R"({"split": "time", "cutoff": 2019})"), HasSubstr("from 2000 to 2019"));
  EXPECT_THAT(refusal(R"({"split": "file"})"), HasSubstr("evaluation.file"));
  EXPECT_THAT(refusal(R"({"nodes": "d10004"})"), HasSubstr("d100004"));
  study = study.without_dates();
  EXPECT_THAT(refusal(R"({"split": "time", "cutoff": 2015})"), HasSubstr("needs dates"));
}

TEST_F(Splits, EveryKindReadsBackAsItWasWritten) {
  for (const std::string& options : every_split()) {
    folder.write("folds.tsv", format_folds(study, split(options)));
    EXPECT_EQ(read_folds(study, folder / "folds.tsv"), split(options)) << options;
  }
}

TEST_F(Splits, AwkwardNamesReadBack) {
  const Nodes rows{"d", {"#1", "\"q\"", "<script>", "=1+1", "a\tb"}};
  const auto side_data = std::make_shared<const SideData>(std::vector{rows, numbered_nodes("m", 2)},
                                                          std::vector<Network>{});
  study = Study(side_data, std::vector<Pair>{{0, 0}, {1, 1}, {2, 0}, {3, 1}, {4, 0}});
  folder.write("folds.tsv", format_folds(study, split(R"({"folds": 2})")));
  EXPECT_EQ(read_folds(study, folder / "folds.tsv"), split(R"({"folds": 2})"));
  EXPECT_THAT(contents(folder / "folds.tsv"), ::testing::Not(HasSubstr("\n=1+1")));
}

TEST_F(Splits, AUsersFileNeedsOnlyNodesAndFolds) {
  const auto& links = study.links();
  const std::vector<Fold> folds = read("d,m,Fold\n" + names(links[5]) + ",0\n" + names(links[1]) +
                                       ",1\n" + names(links[2]) + ",0\n");
  ASSERT_EQ(folds.size(), 2);
  EXPECT_THAT(folds[0].test, ElementsAre(links[2], links[5]));
  EXPECT_THAT(folds[1].test, ElementsAre(links[1]));
}

TEST_F(Splits, AFaultInAFileIsNamedWithItsLine) {
  const std::string link = names(study.links()[0]);
  const auto fault = [&](const std::string& rows) {
    return message_of([&] { read("d,m,fold,held_out\n" + link + ",1,whole d\n" + rows); });
  };
  ASSERT_FALSE(study.linked({29, 39}));
  EXPECT_THAT(fault(names({29, 39}) + ",1,link\n"),
              AllOf(HasSubstr(":3"), HasSubstr("not a link")));
  EXPECT_THAT(fault("x,m100000,1,link\n"), AllOf(HasSubstr(":3"), HasSubstr("unknown d 'x'")));
  EXPECT_THAT(fault(link + ",1.5,link\n"), HasSubstr("whole number"));
  EXPECT_THAT(fault(link + ",2,link\n"), HasSubstr("one kind of split"));
  EXPECT_THAT(fault(""), HasSubstr("lacks some of its links"));
}

}  // namespace
}  // namespace hgcn::testing
