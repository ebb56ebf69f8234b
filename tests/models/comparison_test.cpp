#include <set>

#include <gmock/gmock.h>

#include "hgcn/core/memory.hpp"
#include "models/comparison_support.hpp"
#include "support/errors.hpp"
#include "support/plain_matrix.hpp"

namespace hgcn::testing {
namespace {

using ::testing::HasSubstr;

class Method : public ::testing::TestWithParam<std::string> {
 protected:
  std::unique_ptr<Model> fit(const Study& on, const Context& context = {}) const {
    return fit_method(GetParam(), on, options, context);
  }
  bool is_one_of(const std::set<std::string>& names) const { return names.contains(GetParam()); }

  Json options = is_one_of({"imcmda"})          ? Json{{"iterations", 50}}
                 : is_one_of({"latent-factor"}) ? Json{{"l2", 0.5}}
                                                : Json::object();
  Study study = profiled_study(12, 8, Profiles::Most);
};

INSTANTIATE_TEST_SUITE_P(Comparison, Method,
                         ::testing::Values("row-cf", "column-cf", "katz", "eplmi", "svd",
                                           "latent-factor", "gklomli", "imcmda", "glnmda", "spm"));

TEST_P(Method, GivesFiniteScoresOnTheBarestStudies) {
  options = Json::object();
  for (const Profiles profiles : {Profiles::None, Profiles::Most}) {
    for (const auto [rows, columns] : {Pair{1, 1}, Pair{1, 4}, Pair{3, 2}, Pair{5, 9}}) {
      const auto model = fit(profiled_study(rows, columns, profiles));
      const at::Tensor scores = score_matrix(*model);
      EXPECT_THAT(scores.sizes(), ::testing::ElementsAre(rows, columns));
      EXPECT_TRUE(scores.isfinite().all().item<bool>()) << rows << " x " << columns;
      EXPECT_TRUE(
          model->score_pairs(to_tensor(model->study().links())).isfinite().all().item<bool>());
    }
  }
}

TEST_P(Method, ScoresPairsBlocksAndEitherSideAlike) {
  const auto model = fit(study);
  const Matrix scores(score_matrix(*model));
  const std::vector<Pair> pairs = {{5, 2}, {0, 0}, {11, 7}};
  EXPECT_TRUE(
      agrees(model->score_pairs(to_tensor(pairs)).unsqueeze(0),
             Matrix(1, 3, [&](int, int k) { return scores(pairs[k].row, pairs[k].column); })));
  EXPECT_TRUE(agrees(model->score_nodes(Side::Columns, at::arange(2)),
                     Matrix(2, 12, [&](int i, int j) { return scores(j, i); })));
}

TEST_P(Method, RepeatsAndRestoresExactly) {
  const auto model = fit(study);
  EXPECT_TRUE(score_matrix(*fit(study)).equal(score_matrix(*model)));
  const auto restored = ModelSpec(GetParam(), options).make();
  restored->restore(study, model->state(), at::kCPU);
  EXPECT_TRUE(score_matrix(*restored).equal(score_matrix(*model)));
  EXPECT_THAT(message_of([&] {
                restored->restore(profiled_study(12, 9, Profiles::Most), model->state(), at::kCPU);
              }),
              HasSubstr("damaged"));
}

TEST_P(Method, StopsWhenAsked) {
  struct Impatient : Monitor {
    bool cancelled() override { return ++asked > 1; }
    int asked = 0;
  } monitor;
  EXPECT_THROW(fit(study, {.monitor = &monitor}), Cancelled);
}

TEST_P(Method, RefusesOrAvoidsAMatrixThatCannotFit) {
  const auto nodes = static_cast<Index>(std::sqrt(available_memory()));
  const auto side_data =
      std::make_shared<const SideData>(std::vector<Nodes>{{"a", std::vector<std::string>(nodes)},
                                                          {"b", std::vector<std::string>(nodes)}},
                                       std::vector<Network>());
  const bool factorised = is_one_of({"svd", "latent-factor"});
  if (factorised) {
    options["rank"] = 1;
  }
  EXPECT_THAT(message_of([&] { fit(Study(side_data, std::vector<Pair>{{0, 0}})); }),
              HasSubstr(factorised ? "no error" : "of memory"));
}

TEST_P(Method, ScoresANewNodeLikeItsIsolatedTwinOrSaysWhyNot) {
  // With every profile present, a further node moves no similarity between the others.
  std::vector<Nodes> types = study.side_data().types();
  for (Nodes& nodes : types) {
    nodes.features.present[1] = 1;
  }
  study = {std::make_shared<const SideData>(types, std::vector<Network>()), study.links()};
  const auto model = fit(study);
  for (const Side side : kSides) {
    const std::vector<float>& values = study.nodes(side).features.values;
    const Study extended = study.with_node(side, {.features = {values.end() - 4, values.end()}});
    if (is_one_of({"svd", "latent-factor", "gklomli", "spm",
                   side == Side::Rows ? "column-cf" : "row-cf"})) {
      EXPECT_THAT(message_of([&] { model->score_new(extended, side); }),
                  HasSubstr("new " + study.nodes(side).type));
      continue;
    }
    // Diffusion also passes through the new node, so there the twin is scored beside it.
    const auto twin = is_one_of({"eplmi", "glnmda"}) ? fit(extended) : fit(study);
    const std::vector<Index> last = {study.nodes(side).size() - 1};
    EXPECT_TRUE(agrees(model->score_new(extended, side).unsqueeze(0),
                       Matrix(twin->score_nodes(side, to_tensor(last))), 1e-4));
    EXPECT_THAT(message_of([&] { model->score_new(study.with_node(side, {}), side); }),
                HasSubstr("by profile, and none was given"));
  }
}

TEST_P(Method, CannotScoreANewNodeFromLinksAlone) {
  study = profiled_study(12, 8, Profiles::None);
  EXPECT_THROW(fit(study)->score_new(study.with_node(Side::Rows, {}), Side::Rows), InputError);
}

TEST(RowCf, ItsVotersAddUpToItsScore) {
  const auto model = fit_method("row-cf", profiled_study(12, 8, Profiles::Most));
  double sum = 0;
  for (const Voter& voter : model->voters({11, 0})) {
    EXPECT_TRUE(model->study().linked({voter.node, 0}));
    EXPECT_EQ(voter.kind, "profiles");
    sum += voter.similarity;
  }
  EXPECT_GT(sum, 0);
  EXPECT_NEAR(sum, Matrix(score_matrix(*model))(11, 0), 1e-5);
}

}  // namespace
}  // namespace hgcn::testing
