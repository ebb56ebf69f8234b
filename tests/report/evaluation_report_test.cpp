#include "hgcn/report/evaluation_report.hpp"

#include <set>

#include <gmock/gmock.h>

#include "eval/fixtures.hpp"

namespace hgcn::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;

Evaluation evaluate_probe(const Study& study, const ModelSpec& spec, const std::string& options) {
  return {cross_validate(study, {spec}, options_of(options))};
}

std::vector<std::string> chart_names(const Evaluation& evaluation) {
  std::vector<std::string> names;
  for (const Chart& chart : evaluation_charts(evaluation)) {
    names.push_back(chart.name);
  }
  return names;
}

class EvaluationReport : public ::testing::Test {
 protected:
  ProbeLog log;
  Study study = random_study(40, 70, 300);
};

TEST_F(EvaluationReport, HasEveryFigureAndTheCommand) {
  Evaluation evaluation = evaluate_probe(study, "probe", R"({"nodes": "d100001"})");
  evaluation.command = "hgcn evaluate study.yaml";
  EXPECT_THAT(chart_names(evaluation),
              IsSupersetOf({"auroc", "auprc-versus-degree", "roc", "precision-recall",
                            "roc-d100001", "by-degree-m", "scores-probe", "training-loss"}));
  const std::string html = evaluation_html(evaluation);
  for (const Chart& chart : evaluation_charts(evaluation)) {
    EXPECT_THAT(html, HasSubstr(chart.svg));
    EXPECT_THAT(html, HasSubstr("download=\"" + chart.name + ".svg\""));
  }
  EXPECT_THAT(html, HasSubstr(evaluation.command));
  EXPECT_THAT(html, Not(HasSubstr("imulated")));
  EXPECT_THAT(html, Not(HasSubstr("href=\"http")));
  EXPECT_THAT(html, Not(HasSubstr("src=")));
}

TEST_F(EvaluationReport, SampledNegativesStandBesideAllPairs) {
  const Evaluation evaluation = evaluate_probe(study, "probe", R"({"negatives": "uniform"})");
  EXPECT_THAT(format_evaluation(evaluation), HasSubstr("accuracy"));
  EXPECT_THAT(format_evaluation(evaluation), HasSubstr("AUROC, all pairs"));
  EXPECT_THAT(chart_names(evaluation), Contains("roc-all-pairs"));
}

TEST_F(EvaluationReport, EveryOutputSaysThatDataAreSimulated) {
  Evaluation evaluation = evaluate_probe(study, "probe", "{}");
  evaluation.summary.simulated = true;
  EXPECT_THAT(format_evaluation(evaluation), HasSubstr("The data are simulated"));
  EXPECT_THAT(evaluation_html(evaluation), HasSubstr("The data are simulated"));
  EXPECT_EQ(metrics_json(evaluation)["simulated"], true);
  for (const Chart& chart : evaluation_charts(evaluation)) {
    EXPECT_THAT(chart.svg, HasSubstr("Simulated"));
  }
}

TEST_F(EvaluationReport, UsersTextStaysText) {
  const std::string markup = "<script>\"&/../\x01";
  Nodes rows = numbered_nodes(markup, study.rows());
  rows.names.assign(rows.ids.size(), markup);
  study = Study(std::make_shared<const SideData>(std::vector{rows, study.nodes(Side::Columns)},
                                                 std::vector<Network>{}),
                study.links());
  Evaluation evaluation = evaluate_probe(study, ModelSpec("probe", {{"label", markup}}),
                                         Json{{"nodes", {rows.ids[0], rows.ids[1]}}}.dump());
  evaluation.command = markup;
  evaluation.config = Json{{"model", markup}};
  evaluation.summary.files.push_back({.role = markup, .file = "<script>.csv"});
  const std::string html = evaluation_html(evaluation);
  EXPECT_THAT(html, Not(HasSubstr("<script")));
  EXPECT_THAT(html, Not(HasSubstr("\x01")));
  EXPECT_THAT(html, HasSubstr("&#60;script&#62;&#34;&#38;"));
  const std::vector<std::string> names = chart_names(evaluation);
  EXPECT_THAT(names, ::testing::Each(::testing::MatchesRegex("[a-z0-9_-]+")));
  EXPECT_EQ(std::set(names.begin(), names.end()).size(), names.size());
}

TEST_F(EvaluationReport, ConstantScoresDrawFiniteFiguresUnderEverySplit) {
  for (const std::string& split : every_split()) {
    const ModelSpec constant("probe", {{"noise", 0}, {"popularity", 0}});
    const std::string html = evaluation_html(evaluate_probe(study, constant, split));
    EXPECT_THAT(html, Not(HasSubstr("nan"))) << split;
    EXPECT_THAT(html, Not(HasSubstr("inf"))) << split;
  }
}

}  // namespace
}  // namespace hgcn::testing
