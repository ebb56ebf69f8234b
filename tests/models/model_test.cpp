#include <cmath>
#include <numeric>

#include <ATen/ops/arange.h>
#include <ATen/ops/ones.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "hgcn/data/simulate.hpp"
#include "hgcn/io/files.hpp"
#include "hgcn/models/model_file.hpp"
#include "hgcn/models/negatives.hpp"
#include "hgcn/models/training.hpp"
#include "hgcn/pipeline/train.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace hgcn {
namespace {

using ::testing::HasSubstr;
using testing::message_of;
using testing::TempFolder;

const Study& small_study() {
  static const Study study =
      simulate({.rows = 24, .columns = 30, .links = 120, .genes = 80, .protein_edges = 300});
  return study;
}

TrainedModel fit(const std::string& spec, const Context& context = {.device = "cpu"},
                 const Study& study = small_study()) {
  return train({study}, Setting(Json::parse(spec)), context);
}

at::Tensor all_scores(const TrainedModel& trained) {
  return trained.model->score_nodes(Side::Rows, at::arange(trained.model->study().rows()));
}

/// Every registered model, and the variants that take another path.
std::vector<std::string> variants() {
  std::vector<std::string> specs = {
      R"({"name": "hgcnmda", "epochs": 5, "features": "one-hot", "dropout": 0.5})",
      R"({"name": "hgcnmda", "epochs": 5, "filter": "chebyshev", "layers": 3})",
      R"({"name": "hgcnmda", "epochs": 5, "negatives": "farthest", "dropout": 0.5})",
      R"({"name": "hgcnmda", "epochs": 5, "negatives": "farthest-from-mean", "layers": 1})",
      R"({"name": "gclmi", "epochs": 5, "features": "none", "negative_ratio": 0})"};
  for (const ModelEntry& entry : registered_models()) {
    Json spec = ModelSpec(entry.name.c_str()).to_json();
    if (spec.contains("epochs")) {
      spec["epochs"] = 20;
    }
    specs.push_back(spec.dump());
  }
  return specs;
}

TEST(EveryModel, RepeatsAndPredictsExactlyTheSameOnceSaved) {
  const TempFolder folder;
  for (const std::string& spec : variants()) {
    SCOPED_TRACE(spec);
    const TrainedModel trained = fit(spec);
    const at::Tensor scores = all_scores(trained);
    EXPECT_TRUE(scores.isfinite().all().item<bool>());
    EXPECT_TRUE(all_scores(fit(spec)).equal(scores));

    save_model(trained, folder / "model");
    const TrainedModel loaded = load_model(folder / "model");
    EXPECT_TRUE(all_scores(loaded).equal(scores));
    EXPECT_EQ(archive_bytes(to_archive(loaded)), read_file(folder / "model"));

    const PairIndex pairs = to_tensor(std::vector<Pair>{{5, 2}, {0, 29}, {5, 1}, {23, 0}});
    EXPECT_TRUE(loaded.model->score_pairs(pairs).allclose(
        scores.take(pairs.rows.mul(30).add(pairs.columns)), 1e-4, 1e-4));
  }
}

TEST(PaperModels, FollowTheSeedButNotTheThreadCount) {
  for (const char* spec :
       {R"({"name": "hgcnmda", "epochs": 10})", R"({"name": "gclmi", "epochs": 10})"}) {
    const TrainedModel trained = fit(spec, {.threads = 1, .device = "cpu"});
    EXPECT_EQ(trained.model->curves().at("loss").size(), 10);
    EXPECT_TRUE(all_scores(fit(spec, {.threads = 3, .device = "cpu"}))
                    .allclose(all_scores(trained), 1e-4, 1e-4));
    EXPECT_FALSE(all_scores(fit(spec, {.seed = 1, .device = "cpu"}))
                     .allclose(all_scores(trained), 1e-4, 1e-4));
  }
}

TEST(Hgcnmda, ScoresANewNodeAsItsTwinWithTheSameGenes) {
  const TrainedModel trained = fit(R"({"name": "hgcnmda", "epochs": 10})");
  const auto archived = model_from_archive(to_archive(trained));
  for (const Side side : kSides) {
    const Study& study = small_study();
    const auto genes = study.side_data().relation(study.nodes(side).type, "gene")[3];
    const Study extended =
        study.with_node(side, {.neighbours = {{"gene", {genes.begin(), genes.end()}}}});
    EXPECT_TRUE(archived.model->score_new(extended, side)
                    .allclose(trained.model->score_nodes(side, at::arange(3, 4))[0], 1e-4, 1e-4));
    EXPECT_THAT(message_of([&] { trained.model->score_new(study.with_node(side, {}), side); }),
                HasSubstr("only by its gene list"));
  }
}

TEST(Gclmi, ScoresANewNodeAsItsTwinWithoutLinks) {
  for (const Side side : kSides) {
    const NewNode node{.features = std::vector<float>(small_study().nodes(side).features.width, 3)};
    const Study with_twin = small_study().with_node(side, node);
    // The penalty takes the twin's bias, which no pair ever moves, to 0.
    const TrainedModel trained =
        fit(R"({"name": "gclmi", "epochs": 200, "anneal": true})", {.device = "cpu"}, with_twin);
    const Index twin = small_study().nodes(side).size();
    EXPECT_TRUE(
        trained.model->score_new(with_twin.with_node(side, node), side)
            .allclose(trained.model->score_nodes(side, at::arange(twin, twin + 1))[0], 1e-3, 1e-3));
    EXPECT_THAT(message_of([&] { trained.model->score_new(with_twin.with_node(side, {}), side); }),
                HasSubstr("only by its profile"));
  }
}

Study bare_study(Index rows, Index columns, const std::vector<Pair>& links) {
  std::vector<Nodes> types = {{.type = "a", .ids = std::vector<std::string>(rows)},
                              {.type = "b", .ids = std::vector<std::string>(columns)}};
  return {std::make_shared<const SideData>(std::move(types), std::vector<Network>()), links};
}

TEST(Degree, MultipliesDegrees) {
  const TrainedModel trained = fit(R"("degree")", {}, bare_study(2, 2, {{0, 0}, {0, 1}}));
  EXPECT_THAT(to_floats(all_scores(trained)), ::testing::ElementsAre(3.75, 3.75, 0.75, 0.75));
}

TEST(Hgcnmda, SaysWhatDataItLacks) {
  EXPECT_THAT(message_of([] { fit(R"("hgcnmda")", {}, bare_study(2, 2, {{0, 0}})); }),
              HasSubstr("[a, gene] and [b, gene]"));
  EXPECT_THAT(message_of([] { fit(R"({"name": "hgcnmda", "features": "given"})"); }),
              HasSubstr("data.features.gene"));
}

TEST(UniformNegatives, AreEvenOverTheUnknownPairsOfLinkedNodes) {
  UniformNegatives negatives(bare_study(4, 4, {{0, 0}, {0, 1}, {2, 1}, {3, 3}}), Random(),
                             at::kCPU);
  std::map<Pair, int> seen;
  for (const Pair pair : to_pairs(negatives.draw(10000))) {
    ++seen[pair];
  }
  for (const Pair pair : std::vector<Pair>{{0, 3}, {2, 0}, {2, 3}, {3, 0}, {3, 1}}) {
    EXPECT_NEAR(seen[pair], 2000, 150);
  }
  EXPECT_EQ(seen.size(), 5);
  EXPECT_EQ(UniformNegatives(bare_study(2, 2, {{0, 0}, {0, 1}}), Random(), at::kCPU).draw(3).size(),
            0);
}

TEST(FarthestNegatives, FindTheKnownExtremesAcrossBlocks) {
  // On a line, row r lies at r and column c at -c / 4096, so the farthest pairs come last.
  constexpr Index kSize = 2200;
  const Study study = bare_study(kSize, kSize, {{kSize - 1, kSize - 2}});
  const Embeddings line{at::arange(kSize, at::kDouble).unsqueeze(1),
                        at::arange(kSize, at::kDouble).div(-4096).unsqueeze(1)};
  std::vector<Index> all(kSize);
  std::iota(all.begin(), all.end(), 0);
  const FarthestNegatives search(all, all, study.partners(Side::Rows), at::kCPU);
  const auto found = [&](FarthestRule rule) {
    return to_pairs(search.find(line, to_tensor(study.links()), rule, 2));
  };
  EXPECT_THAT(
      found(FarthestRule::Length),
      ::testing::UnorderedElementsAre(Pair{kSize - 1, kSize - 1}, Pair{kSize - 1, kSize - 3}));
  EXPECT_THAT(found(FarthestRule::FromMean),
              ::testing::UnorderedElementsAre(Pair{0, 0}, Pair{0, 1}));
}

TEST(FarthestNegatives, AreTheSameByTheCpuSearchAndByTorchs) {
  constexpr Index kSize = 2200;
  const Study study = bare_study(kSize, kSize, {{0, 1}});
  std::vector<Index> all(kSize);
  std::iota(all.begin(), all.end(), 0);
  const FarthestNegatives search(all, all, study.partners(Side::Rows), at::kCPU);
  // Small whole numbers, so that both precisions give exact distances, with many ties.
  const at::Tensor points =
      at::arange(2 * kSize * 3, at::kDouble).square().remainder(101).view({2, kSize, 3});
  const auto distances = [&](at::ScalarType type) {
    const PairIndex found = search.find({points[0].to(type), points[1].to(type)},
                                        to_tensor(study.links()), FarthestRule::Length, 500);
    const at::Tensor edges =
        points[0].index_select(0, found.rows).sub(points[1].index_select(0, found.columns));
    return to_floats(edges.square().sum(1).msort());
  };
  EXPECT_EQ(distances(at::kFloat), distances(at::kDouble));
}

TEST(Training, TakesAdamsStepsOnTheErrorAndThePenalty) {
  const at::Tensor weight = at::ones({1}, at::kFloat).requires_grad_();
  const auto curves = minimise({weight}, [&](int) { return weight.sub(3).square().sum(); },
                               {.epochs = 5, .learning_rate = 0.3, .l2 = 2}, {});
  double plain = 1;
  double mean = 0;
  double square = 0;
  for (int step = 1; step <= 5; ++step) {
    EXPECT_NEAR(curves.at("loss")[step - 1], std::pow(plain - 3, 2) + (plain * plain), 1e-5);
    const double gradient = (2 * (plain - 3)) + (2 * plain);
    mean = (0.9 * mean) + (0.1 * gradient);
    square = (0.999 * square) + (0.001 * gradient * gradient);
    plain -=
        0.3 * mean / (1 - std::pow(0.9, step)) / std::sqrt(square / (1 - std::pow(0.999, step)));
  }
  EXPECT_NEAR(weight.item<double>(), plain, 1e-5);
}

TEST(Training, StopsWhenTheLossIsNotFinite) {
  EXPECT_THAT(message_of<Error>([] { fit(R"({"name": "gclmi", "learning_rate": 1e30})"); }),
              HasSubstr("diverged"));
}

TEST(ModelFile, RefusesANewerFormatAndWeightsOfTheWrongShape) {
  const TempFolder folder;
  const auto fault = [&](const Archive& archive) {
    save_archive(archive, folder / "model");
    return message_of([&] { load_model(folder / "model"); });
  };
  Archive archive = to_archive(fit(R"({"name": "gclmi", "epochs": 1})"));
  archive.arrays["model/decoder.weight"] = to_array(at::ones({2, 2}, at::kFloat));
  EXPECT_THAT(fault(archive), HasSubstr("model: damaged: expected 'decoder.weight'"));
  archive.metadata["format_version"] = "2";
  EXPECT_THAT(fault(archive), HasSubstr("version 2 is newer"));
}

TEST(Registry, TellsApartModelsOfOneName) {
  const Setting given(Json::parse(
      R"(["gclmi", {"name": "gclmi", "width": 8}, "gclmi", {"name": "gclmi", "label": "mine"}])"));
  std::vector<std::string> labels;
  for (const ModelSpec& spec : read_models(given.items())) {
    labels.push_back(spec.label());
  }
  EXPECT_THAT(labels, ::testing::ElementsAre("gclmi", "gclmi (width=8)", "mine"));
  EXPECT_THAT(message_of([] { ModelSpec("hgcnmd").name(); }), HasSubstr("did you mean 'hgcnmda'"));
  EXPECT_THROW(register_model({.name = "degree"}), Error);
}

}  // namespace
}  // namespace hgcn
