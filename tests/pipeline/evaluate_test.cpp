#include "hgcn/pipeline/evaluate.hpp"

#include <gmock/gmock.h>

#include "eval/fixtures.hpp"
#include "hgcn/io/checksum.hpp"
#include "hgcn/pipeline/tune.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace hgcn::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class EvaluatePipeline : public ::testing::Test {
 protected:
  EvaluatePipeline() {
    const Study study = random_study(40, 70, 400);
    std::string links = "d,m\n";
    for (const Pair link : study.links()) {
      links += study.nodes(Side::Rows).ids[link.row] + "," +
               study.nodes(Side::Columns).ids[link.column] + "\n";
    }
    folder.write("links.csv", links);
    folder.write("study.yaml",
                 "data:\n  links: {file: links.csv, types: [d, m]}\nmodel: probe\n"
                 "evaluation: {folds: 4}\ntune:\n  space: {popularity: [-2, 2]}\n");
  }

  Config config(std::vector<std::string> set = {}) const {
    return read_config(folder / "study.yaml", {std::move(set)});
  }
  Json run(const Config& given, const std::string& out) const {
    evaluate(given, load_study(given), {folder / out});
    return Json::parse(contents(folder / out / "metrics.json"));
  }

  ProbeLog log;
  TempFolder folder;
};

TEST_F(EvaluatePipeline, WritesMetricsWithWhatTheyCameFrom) {
  const Json json = run(config(), "out");
  for (const char* model : {"probe", "degree"}) {
    for (const Json& metric : json.at("models").at(model)) {
      EXPECT_EQ(Setting(metric).keys(), (std::vector<std::string>{"mean", "sd", "folds"}));
      EXPECT_EQ(metric.at("folds").size(), 4);
    }
  }
  EXPECT_EQ(json["config"]["model"]["noise"], 1);
  EXPECT_EQ(json["config"]["evaluation"]["negatives"], "all");
  EXPECT_EQ(json["inputs"][0]["checksum"], Checksum().add(contents(folder / "links.csv")).hex());
  EXPECT_TRUE(json["versions"].contains("torch"));
  EXPECT_THAT(contents(folder / "out/report.html"), HasSubstr("hgcn evaluate "));
  EXPECT_THAT(contents(folder / "out/figures/roc.svg"), HasSubstr("<svg"));
}

TEST_F(EvaluatePipeline, FilesAreByteIdenticalWhateverTheThreads) {
  run(config({"threads=1"}), "one");
  run(config({"threads=3"}), "three");
  for (const char* file : {"metrics.json", "curves.json", "folds.tsv"}) {
    EXPECT_EQ(contents(folder / "one" / file), contents(folder / "three" / file)) << file;
  }
}

TEST_F(EvaluatePipeline, AFoldsFileIsFoundBesideTheConfig) {
  const Json first = run(config(), "out");
  const Config again = config({"evaluation={split: file, file: out/folds.tsv}"});
  EXPECT_EQ(run(again, "again")["models"], first["models"]);
}

TEST_F(EvaluatePipeline, AnOptionOfAnotherSplitIsNotIgnored) {
  EXPECT_THAT(message_of([&] { evaluation_options(config({"evaluation.cutoff=2015"})); }),
              AllOf(HasSubstr("evaluation.cutoff"), HasSubstr("split: time")));
}

TEST_F(EvaluatePipeline, TheWinningConfigRunsOnTheLinksThatWereSetAside) {
  const Tuning tuning = tune(config(), load_study(config()), {folder / "tuned"});
  EXPECT_THAT(format_tuning(tuning), HasSubstr("popularity"));
  const Config best = read_config(folder / "tuned/best.yaml");
  EXPECT_EQ(best.models[0].options()["popularity"], 2);
  const Evaluation evaluation = evaluate(best, load_study(best));
  EXPECT_EQ(evaluation.comparison.folds, std::vector{tuning.held_out});
}

}  // namespace
}  // namespace hgcn::testing
