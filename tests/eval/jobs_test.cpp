#include "hgcn/eval/jobs.hpp"

#include <gmock/gmock.h>

#include "eval/fixtures.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace hgcn::testing {
namespace {

using ::testing::HasSubstr;

/// Stops a run once it has finished three fits.
class Interrupter : public Monitor {
 public:
  void progress(const std::string& /*task*/, std::int64_t done, std::int64_t /*total*/) override {
    stop_ = done >= 3;
  }
  bool cancelled() override { return stop_; }

 private:
  bool stop_ = false;
};

class Jobs : public ::testing::Test {
 protected:
  std::string run(const Execution& execution = {}) const {
    return figures_of(cross_validate(study, models, options, context, execution));
  }
  /// How many fits of the probe a run with kept jobs needs.
  std::size_t new_fits() const {
    const std::size_t before = log.studies().size();
    run({folder.path()});
    return log.studies().size() - before;
  }

  ProbeLog log;
  TempFolder folder;
  Study study = random_study(40, 70, 300);
  std::vector<ModelSpec> models = {"probe"};
  EvaluationOptions options;
  Context context{.threads = 1};
};

TEST_F(Jobs, AResultDependsOnNeitherThreadsNorOtherModels) {
  models = {"probe", "svd"};
  const std::string alone = run();
  context.threads = 3;
  EXPECT_EQ(run(), alone);
  const Comparison first = cross_validate(study, models);
  const Comparison second = cross_validate(
      study, {"degree", ModelSpec("probe", {{"label", "other"}, {"noise", 9}}), "probe"});
  EXPECT_EQ(Json(first.model("probe").overall.metrics),
            Json(second.model("probe").overall.metrics));
  context.seed = 1;
  EXPECT_NE(run(), alone);
}

TEST_F(Jobs, RunElsewhereAndInAnyOrderTheyGiveTheSameResult) {
  const Executor remote = [](const Study& sent, const std::vector<Job>& jobs, const JobDone& done) {
    for (std::size_t i = jobs.size(); i-- > 0;) {
      const Job job = Job::from_json(Json::parse(jobs[i].to_json().dump()));
      done(i, Json::parse(JobRunner(sent).run(job).dump()));
    }
  };
  context.seed = 7;
  for (const std::string& split : every_split()) {
    options = options_of(split);
    options.negatives = TestNegatives::DegreeMatched;
    options.ratio = 2.5;
    EXPECT_EQ(run({.executor = remote}), run()) << split;
  }
  EXPECT_THAT(message_of<Error>([&] { run({.executor = [](auto&&...) {}}); }),
              HasSubstr("before every job"));
}

TEST_F(Jobs, WorkersMayHaveAGpuThatThisMachineLacks) {
  const Executor pretend_gpu = [](const Study& sent, const std::vector<Job>& jobs,
                                  const JobDone& done) {
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      Json result = JobRunner(sent).run(jobs[i], {.device = "cpu"});
      result["device"] = "cuda";
      done(i, result);
    }
  };
  context.device = "cuda:7";
  EXPECT_EQ(cross_validate(study, models, options, context, {folder.path(), pretend_gpu}).device,
            "cuda");
  context.device = "cpu";
  EXPECT_EQ(new_fits(), 5);
}

TEST_F(Jobs, AnInterruptedRunResumes) {
  Interrupter interrupter;
  context.monitor = &interrupter;
  EXPECT_THROW(run({folder.path()}), Cancelled);
  context.monitor = nullptr;
  const std::size_t finished =
      std::distance(std::filesystem::directory_iterator(folder / "jobs"), {});
  EXPECT_GE(finished, 3);
  EXPECT_EQ(new_fits(), 5 - finished);
  EXPECT_EQ(new_fits(), 0);
  EXPECT_EQ(run({folder.path()}), run());
}

TEST_F(Jobs, NoChangedInputReusesAResult) {
  EXPECT_EQ(new_fits(), 5);
  context.seed = 1;
  EXPECT_EQ(new_fits(), 5);
  models = {ModelSpec("probe", {{"noise", 2}})};
  EXPECT_EQ(new_fits(), 5);
  options.top = {3};
  EXPECT_EQ(new_fits(), 5);
  // The same links and folds, beside one more candidate.
  study = study.with_node(Side::Columns, {});
  EXPECT_EQ(new_fits(), 5);
  options.repeats = 2;
  context.threads = 2;
  EXPECT_EQ(new_fits(), 5);
}

TEST_F(Jobs, ADamagedResultIsComputedAgain) {
  const std::string intact = run({folder.path()});
  bool cut = false;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "jobs")) {
    std::string text = contents(entry.path());
    cut = !cut;
    text.replace(text.find("\"auroc\":0."), cut ? text.size() : 10, "\"auroc\":1.");
    std::ofstream(entry.path()) << text;
  }
  EXPECT_EQ(run({folder.path()}), intact);
}

TEST_F(Jobs, AFolderThatCannotBeWrittenIsRefusedBeforeAnyFit) {
  EXPECT_THROW(run({folder.write("file", "")}), InputError);
  EXPECT_TRUE(log.studies().empty());
}

}  // namespace
}  // namespace hgcn::testing
