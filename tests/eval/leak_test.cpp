#include <numeric>
#include <set>

#include <gmock/gmock.h>

#include "eval/fixtures.hpp"
#include "hgcn/data/simulate.hpp"
#include "hgcn/models/model.hpp"
#include "hgcn/models/negatives.hpp"
#include "support/files.hpp"

namespace hgcn::testing {
namespace {

/// Each call makes its own side data, so that nothing that one fit keeps there reaches another.
Study small_study() {
  return simulate({.rows = 30, .columns = 40, .links = 260, .genes = 60, .protein_edges = 200});
}

/// The model with its training cut short.
ModelSpec quick(const std::string& name) {
  Json options = ModelSpec(name.c_str()).options();
  const Json shorter = {{"epochs", 12},
                        {"iterations", 20},
                        {"members", 2},
                        {"perturbations", 2},
                        {"node2vec", {{"dimensions", 16}, {"walks", 2}, {"length", 10}}}};
  for (const auto& [key, value] : shorter.items()) {
    if (options.contains(key)) {
      options[key] = value;
    }
  }
  return {name, options};
}

/// `count` pairs that are not links of `study`.
std::vector<Pair> unknown_pairs(const Study& study, std::size_t count) {
  Random random(5);
  std::set<Pair> pairs;
  while (pairs.size() < count) {
    const Pair pair{static_cast<Index>(random.below(study.rows())),
                    static_cast<Index>(random.below(study.columns()))};
    if (!study.linked(pair)) {
      pairs.insert(pair);
    }
  }
  return {pairs.begin(), pairs.end()};
}

std::vector<Fold> a_fold_of_each_split(const Study& study) {
  std::vector<double> dates = study.dates();
  std::ranges::sort(dates);
  const TempFolder folder;
  folder.write("folds.tsv", format_folds(study, make_folds(study, {.folds = 2}, 9)));
  std::vector<Fold> folds;
  for (const EvaluationOptions& options : std::vector<EvaluationOptions>{
           {.split = SplitKind::Links},
           {.split = SplitKind::Holdout},
           {.split = SplitKind::LeaveOneOut},
           {.split = SplitKind::Nodes},
           {.split = SplitKind::Nodes, .type = "mirna", .groups = true},
           {.split = SplitKind::Time, .cutoff = std::to_string(dates[dates.size() * 2 / 3])},
           {.split = SplitKind::File, .file = folder / "folds.tsv"}}) {
    folds.push_back(make_folds(study, options, 0).back());
  }
  return folds;
}

std::vector<float> all_scores(const Study& study, const ModelSpec& spec, const Fold& fold) {
  const auto model =
      fit_job(study, {spec, std::make_shared<const Fold>(fold), std::make_shared<const Protocol>()},
              {.cache = "off"});
  std::vector<Index> rows(study.rows());
  std::iota(rows.begin(), rows.end(), 0);
  return to_floats(model->score_nodes(Side::Rows, to_tensor(rows)));
}

std::vector<std::string> model_names() {
  std::vector<std::string> names;
  for (const ModelEntry& entry : registered_models()) {
    names.push_back(entry.name);
  }
  return names;
}

class EveryModel : public ::testing::TestWithParam<std::string> {};

TEST_P(EveryModel, ChangingTestLinksChangesNoScoreUnderAnySplit) {
  const ModelSpec spec = quick(GetParam());
  std::vector<float> previous;
  for (const Fold& fold : a_fold_of_each_split(small_study())) {
    const Study study = small_study();
    Fold changed = fold;
    changed.test = unknown_pairs(study, fold.test.size() + 3);
    std::vector<Pair> links = study.without_links(fold.test).links();
    links.insert(links.end(), changed.test.begin(), changed.test.end());

    const std::vector<float> scores = all_scores(study, spec, fold);
    EXPECT_TRUE(all_scores(small_study().with_links(links), spec, changed) == scores);
    // Other training links do change them, so a leak would show.
    EXPECT_FALSE(scores == previous);
    previous = scores;
  }
}

TEST_P(EveryModel, UniformlyRandomLinksScoreAHalf) {
  const Study side_data =
      simulate({.rows = 90, .columns = 100, .genes = 100, .protein_edges = 300});
  const Study study = side_data.with_links(random_study(90, 100, 1200, 1).links());
  const Comparison result =
      cross_validate(study, {quick(GetParam())}, {.folds = 3}, {.cache = "off"});
  EXPECT_NEAR(result.models[0].overall.metrics.at("auroc").mean, 0.5, 0.035);
}

INSTANTIATE_TEST_SUITE_P(Registered, EveryModel, ::testing::ValuesIn(model_names()),
                         [](const auto& info) {
                           std::string name = info.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST(Evaluator, FitsSeeExactlyTheTrainingLinks) {
  const Study study = random_study(30, 40, 300);
  for (const std::string& split : every_split()) {
    const ProbeLog log;
    const Comparison result = cross_validate(study, {"probe"}, options_of(split), {.threads = 1});
    const std::vector<Study> seen = log.studies();
    ASSERT_EQ(seen.size(), result.folds.size());
    for (std::size_t i = 0; i < seen.size(); ++i) {
      const Fold& fold = result.folds[i];
      EXPECT_EQ(seen[i].links(),
                study.without_links(fold.test).without_links(fold.validation).links());
    }
  }
}

TEST(Evaluator, EveryModelMeetsTheFarthestPairsOfThatFoldsHgcnmda) {
  const Study study = small_study();
  const Context context{.cache = "off"};
  for (const FarthestRule rule : {FarthestRule::Length, FarthestRule::FromMean}) {
    const ComparisonPlan plan(study, {"degree", quick("hgcnmda")},
                              {.folds = 2,
                               .negatives = TestNegatives::Farthest,
                               .from_mean = rule == FarthestRule::FromMean},
                              0);
    const Comparison result = plan.assemble(run_jobs(study, plan.jobs(), context));

    const auto degree = fit_job(study, plan.jobs()[1], context);
    const auto hgcnmda = fit_job(study, plan.jobs()[3], context);
    std::vector<Index> nodes(study.columns());
    std::iota(nodes.begin(), nodes.end(), 0);
    const PairIndex tests = to_tensor(result.folds[1].test);
    const PairIndex farthest =
        FarthestNegatives(std::span(nodes).first(study.rows()), nodes, study.partners(Side::Rows),
                          at::kCPU)
            .find(*hgcnmda->embeddings(), to_tensor(hgcnmda->study().links()), rule, tests.size());
    for (const auto& [label, model] :
         {std::pair{"degree", degree.get()}, {"hgcnmda", hgcnmda.get()}}) {
      const at::Tensor wins =
          model->score_pairs(tests).unsqueeze(1).sub(model->score_pairs(farthest));
      const Figures& figures = result.model(label).overall;
      EXPECT_NEAR(figures.metrics.at("auroc").folds[1], (wins.sign().mean().item<double>() + 1) / 2,
                  1e-3);
      EXPECT_TRUE(figures.metrics.contains("all_auroc"));
    }
  }
}

}  // namespace
}  // namespace hgcn::testing
