#include "hgcn/eval/comparison.hpp"

#include <gmock/gmock.h>

#include "eval/fixtures.hpp"
#include "hgcn/eval/metrics.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace hgcn::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

double mean_of(const Comparison& comparison, const std::string& model, const std::string& metric) {
  return comparison.model(model).overall.metrics.at(metric).mean;
}

/// `degree` on a fold, pair by pair, over the pairs that `counts` accepts.
Areas plain_degree(const Study& study, const Fold& fold, const std::function<bool(Pair)>& counts) {
  const Study training = training_study(study, fold);
  std::vector<float> scores;
  std::vector<std::uint8_t> labels;
  for (Index row = 0; row < study.rows(); ++row) {
    for (Index column = 0; column < study.columns(); ++column) {
      const Pair pair{row, column};
      const bool linked = study.linked(pair);
      if (counts(pair) && (!linked || std::ranges::binary_search(fold.test, pair))) {
        scores.push_back((training.partners(Side::Rows).degree(row) + 0.5F) *
                         (training.partners(Side::Columns).degree(column) + 0.5F));
        labels.push_back(linked ? 1 : 0);
      }
    }
  }
  return areas(scores, labels);
}

void expect_first_fold(const Figures& figures, const std::string& prefix, const Areas& expected) {
  EXPECT_NEAR(figures.metrics.at(prefix + "auroc").folds[0], expected.auroc, 1e-12) << prefix;
  EXPECT_NEAR(figures.metrics.at(prefix + "auprc").folds[0], expected.auprc, 1e-12) << prefix;
}

class Comparisons : public ::testing::Test {
 protected:
  Comparison run(const std::vector<ModelSpec>& models, const std::string& options) const {
    return cross_validate(study, models, options_of(options));
  }

  ProbeLog log;
  Study study = random_study(40, 70, 300);
};

TEST_F(Comparisons, FiguresEqualAPairByPairCount) {
  const Comparison result = run({}, R"({"nodes": "d100000"})");
  const Fold& fold = result.folds[0];
  const Study training = training_study(study, fold);
  const ModelResult& degree = result.model("degree");
  expect_first_fold(degree.overall, "", plain_degree(study, fold, [](Pair) { return true; }));
  expect_first_fold(degree.overall, "warm_", plain_degree(study, fold, [&](Pair pair) {
                      return training.partners(Side::Rows).degree(pair.row) > 0 &&
                             training.partners(Side::Columns).degree(pair.column) > 0;
                    }));
  expect_first_fold(degree.nodes.at("d100000"), "node_",
                    plain_degree(study, fold, [](Pair pair) { return pair.row == 0; }));
  EXPECT_NE(mean_of(result, "degree", "warm_auroc"), mean_of(result, "degree", "auroc"));
}

TEST_F(Comparisons, ANodeSplitRanksOnlyThePairsOfItsNodes) {
  const Comparison result = run({}, R"({"split": "nodes", "type": "m"})");
  const Study tests = study.with_links(result.folds[0].test);
  const Figures& figures = result.model("degree").overall;
  expect_first_fold(figures, "", plain_degree(study, result.folds[0], [&](Pair pair) {
                      return tests.partners(Side::Columns).degree(pair.column) > 0;
                    }));
  EXPECT_FALSE(figures.metrics.contains("warm_auroc"));
}

TEST_F(Comparisons, AStudyOfSeveralBlocksGivesExactFigures) {
  study = random_study(2200, 2000, 4000);
  const Comparison result = run({}, R"({"split": "holdout"})");
  expect_first_fold(result.model("degree").overall, "",
                    plain_degree(study, result.folds[0], [](Pair) { return true; }));
}

TEST_F(Comparisons, LeaveOneOutAveragesEachLinksOwnRank) {
  const Comparison result = run({}, R"({"split": "leave-one-out", "nodes": "d100003"})");
  double overall = 0;
  double within = 0;
  for (const Fold& fold : result.folds) {
    overall += plain_degree(study, fold, [](Pair) { return true; }).auroc;
    within += plain_degree(study, fold, [](Pair pair) { return pair.row == 3; }).auroc;
  }
  const ModelResult& degree = result.model("degree");
  EXPECT_EQ(degree.overall.metrics.at("auroc").folds.size(), 1);
  EXPECT_NEAR(mean_of(result, "degree", "auroc"), overall / result.folds.size(), 1e-12);
  EXPECT_NEAR(degree.nodes.at("d100003").metrics.at("node_auroc").mean,
              within / result.folds.size(), 1e-12);
  EXPECT_EQ(degree.nodes.at("d100003").curves.at("roc").back(), 1);
}

TEST_F(Comparisons, ASampleOfEveryUnknownPairGivesTheFiguresOfAll) {
  const ModelSpec probe("probe", {{"noise", 0}});
  const Comparison result = run({probe}, R"({"negatives": "uniform", "ratio": 1000})");
  EXPECT_EQ(mean_of(result, "probe", "auroc"), mean_of(result, "probe", "all_auroc"));
  EXPECT_EQ(mean_of(result, "probe", "auprc"), mean_of(result, "probe", "all_auprc"));

  // The probe calls a pair a link if its column has five training links or more.
  const Study training = training_study(study, result.folds[0]);
  const Study tests = study.with_links(result.folds[0].test);
  double correct = 0;
  for (Index column = 0; column < study.columns(); ++column) {
    correct += training.partners(Side::Columns).degree(column) >= 5
                   ? tests.partners(Side::Columns).degree(column)
                   : study.rows() - study.partners(Side::Columns).degree(column);
  }
  EXPECT_NEAR(result.model("probe").overall.metrics.at("accuracy").folds[0],
              correct / (study.pair_count() - training.links().size()), 1e-12);
  EXPECT_FALSE(result.model("degree").overall.metrics.contains("accuracy"));
}

TEST_F(Comparisons, DegreeMatchedNegativesTakeAwayPopularitysEdge) {
  study = random_study(300, 300, 3000, 2.5);
  const Comparison matched = run({}, R"({"negatives": "degree-matched"})");
  const Comparison uniform = run({}, R"({"negatives": "uniform"})");
  EXPECT_GT(mean_of(matched, "degree", "all_auroc"), 0.72);
  EXPECT_NEAR(mean_of(uniform, "degree", "auroc"), mean_of(matched, "degree", "all_auroc"), 0.02);
  EXPECT_NEAR(mean_of(matched, "degree", "auroc"), 0.5, 0.06);
  EXPECT_EQ(mean_of(matched, "degree", "auroc"),
            mean_of(uniform, "degree", "degree_matched_auroc"));
}

TEST_F(Comparisons, TheIntervalAllowsForSharedTrainingLinks) {
  // Student's t at 97.5% for 1, 4 and 9 degrees of freedom.
  for (const auto& [folds, t] : {std::pair{2, 12.706205}, {5, 2.776445}, {10, 2.262157}}) {
    const Comparison result = run({"probe"}, Json{{"folds", folds}}.dump());
    const auto& own = result.model("probe").overall.metrics.at("auroc").folds;
    const auto& baseline = result.model("degree").overall.metrics.at("auroc").folds;
    const Difference& difference = result.model("probe").versus_baseline.at("auroc");
    double squares = 0;
    for (int fold = 0; fold < folds; ++fold) {
      squares += std::pow(own[fold] - baseline[fold] - difference.mean, 2);
    }
    EXPECT_NEAR(difference.mean,
                mean_of(result, "probe", "auroc") - mean_of(result, "degree", "auroc"), 1e-12);
    EXPECT_NEAR(difference.interval.value().high - difference.mean,
                t * std::sqrt(squares / (folds - 1) * (1.0 / folds + 1.0 / (folds - 1))), 1e-6);
  }
}

TEST_F(Comparisons, OneTestSetGetsItsIntervalFromItsLinks) {
  const auto width = [&](int links, int repeats) {
    study = random_study(200, 200, links);
    const Comparison result =
        run({ModelSpec("probe", {{"noise", 0}})},
            Json{{"split", "time"}, {"cutoff", 2015}, {"repeats", repeats}}.dump());
    const Interval interval = result.model("probe").versus_baseline.at("auroc").interval.value();
    return interval.high - interval.low;
  };
  EXPECT_GT(width(400, 1), 2 * width(6000, 1));
  EXPECT_NEAR(width(400, 3), width(400, 1), 1e-9);
}

TEST_F(Comparisons, NoticeConstantScoresAndModelsBelowDegree) {
  const Comparison result = run({ModelSpec("probe", {{"noise", 0}, {"popularity", 0}})}, "{}");
  EXPECT_EQ(mean_of(result, "probe", "auroc"), 0.5);
  EXPECT_THAT(result.notices, Contains(HasSubstr("probe gave every pair the same score")));
  EXPECT_THAT(result.notices, Contains(HasSubstr("probe is below degree")));
  EXPECT_TRUE(run({"degree"}, "{}").notices.empty());
}

TEST_F(Comparisons, RefuseWhatCannotBeMeasured) {
  EXPECT_THAT(message_of([&] { run({"probe"}, R"({"negatives": "farthest"})"); }),
              HasSubstr("add hgcnmda"));
  EXPECT_THAT(message_of([&] { run({"probe", "probe"}, "{}"); }), HasSubstr("its own label"));
  EXPECT_THAT(message_of<Error>([&] { run({ModelSpec("probe", {{"popularity", 1e300}})}, "{}"); }),
              HasSubstr("not a finite number"));
  study = random_study(3, 3, 500);
  EXPECT_THAT(message_of([&] { run({}, "{}"); }), HasSubstr("no unknown pair"));
}

TEST_F(Comparisons, WrittenFoldsGiveTheSameResultAgain) {
  const TempFolder folder;
  for (const std::string& split : every_split()) {
    EvaluationOptions options = options_of(split);
    options.negatives = TestNegatives::Uniform;
    const Comparison first = cross_validate(study, {"probe"}, options);
    options.split = SplitKind::File;
    options.file = folder / "folds.tsv";
    options.type.clear();
    folder.write("folds.tsv", format_folds(study, first.folds));
    EXPECT_EQ(figures_of(cross_validate(study, {"probe"}, options)), figures_of(first)) << split;
  }
}

}  // namespace
}  // namespace hgcn::testing
