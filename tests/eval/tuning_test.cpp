#include "hgcn/eval/tuning.hpp"

#include <gmock/gmock.h>

#include "eval/fixtures.hpp"
#include "support/errors.hpp"

namespace hgcn::testing {
namespace {

using ::testing::HasSubstr;

class Tunings : public ::testing::Test {
 protected:
  std::vector<Candidate> candidates(const std::string& space) const {
    return make_candidates("probe", Json::parse(space), options, 0);
  }
  Tuning run(const std::string& space, const std::string& evaluation = "{}") const {
    return search(study, candidates(space), options_of(evaluation), options);
  }

  ProbeLog log;
  Study study = random_study(60, 70, 700);
  TuneOptions options;
};

TEST_F(Tunings, AGridTriesEveryCombinationAndPutsTheBestFirst) {
  const Tuning tuning = run(R"({"popularity": [-1, 1, 0], "noise": [50, 0.1]})");
  ASSERT_EQ(tuning.trials.size(), 6);
  EXPECT_EQ(tuning.trials[0].candidate.values.json().dump(), R"({"popularity":1,"noise":0.1})");
  EXPECT_EQ(tuning.trials[0].candidate.spec.label(), "probe");
  EXPECT_EQ(tuning.trials[0].metrics.at("auroc").folds.size(), 3);
  EXPECT_LT(tuning.trials[5].metrics.at("auroc").mean, 0.45);
}

TEST_F(Tunings, ARandomSearchDrawsDistinctSettingsWithinTheirRanges) {
  options.search = Search::Random;
  options.trials = 100;
  int small = 0;
  for (
      const Candidate& candidate : candidates(
          R"({"noise": {"low": 1e-4, "high": 1, "log": true}, "unused": {"low": 1, "high": 3}})")) {
    const double noise = candidate.values["noise"].number();
    EXPECT_TRUE(noise >= 1e-4 && noise <= 1);
    EXPECT_THAT(candidate.values["unused"].integer(), ::testing::AnyOf(1, 2, 3));
    small += noise < 1e-2 ? 1 : 0;
  }
  EXPECT_NEAR(small, 50, 15);
  EXPECT_EQ(candidates(R"({"noise": [1, 2, 3]})").size(), 3);
}

TEST_F(Tunings, TheHeldOutLinksReachNoFitAndNoFigure) {
  for (const std::string& split : every_split()) {
    if (options_of(split).split == SplitKind::LeaveOneOut) {
      EXPECT_THAT(message_of([&] { run(R"({"noise": [1]})", split); }), HasSubstr("single links"));
      continue;
    }
    const Executor inspect = [&](const Study& inner, const std::vector<Job>& jobs,
                                 const JobDone& done) {
      EXPECT_EQ(inner.links(),
                study.without_links(make_folds(study, options_of(split), 0)[0].test).links());
      for (std::size_t i = 0; i < jobs.size(); ++i) {
        done(i, JobRunner(inner).run(jobs[i]));
      }
    };
    const Tuning tuning = search(study, candidates(R"({"noise": [1, 2]})"), options_of(split),
                                 options, {}, {.executor = inspect});
    EXPECT_EQ(tuning.held_out, make_folds(study, options_of(split), 0)[0]);
    EXPECT_EQ(tuning.inner_folds[0].whole_nodes, tuning.held_out.whole_nodes) << split;
    EXPECT_EQ(tuning.inner_folds[0].later, tuning.held_out.later) << split;
  }
}

TEST_F(Tunings, ASettingThatDivergesComesLast) {
  const Tuning tuning = run(R"({"diverge": [true, false]})");
  EXPECT_EQ(tuning.trials[0].failure, "");
  EXPECT_EQ(tuning.trials[1].failure, "the loss is not finite");
  EXPECT_THAT(message_of<Error>([&] { run(R"({"diverge": true})"); }), HasSubstr("not finite"));
}

TEST_F(Tunings, MistakesAreNamedBeforeAnyFit) {
  const auto refusal = [&](const std::string& space) { return message_of([&] { run(space); }); };
  EXPECT_THAT(refusal("{}"), HasSubstr("nothing to search"));
  EXPECT_THAT(refusal(R"({"nois": [1]})"), HasSubstr("did you mean 'noise'"));
  EXPECT_THAT(refusal(R"({"noise": [1, -1]})"), HasSubstr("at least 0"));
  EXPECT_THAT(refusal(R"({"noise": {"low": 0, "high": 1}})"), HasSubstr("search to random"));
  options.metric = "aurocc";
  EXPECT_THAT(refusal(R"({"noise": [1]})"), HasSubstr("did you mean 'auroc'"));
  EXPECT_TRUE(log.studies().empty());
}

}  // namespace
}  // namespace hgcn::testing
