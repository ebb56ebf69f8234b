#include "hgcn/ops/device.hpp"

#include <cstdlib>

#include <ATen/ops/ones.h>
#include <ATen/ops/rand.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/tensor.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "cuda/stand_in.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/data/simulate.hpp"
#include "hgcn/eval/comparison.hpp"
#include "hgcn/eval/metrics.hpp"
#include "hgcn/eval/splits.hpp"
#include "hgcn/models/negatives.hpp"
#include "hgcn/models/training.hpp"
#include "hgcn/nn/gclmi.hpp"
#include "hgcn/nn/hgcnmda.hpp"
#include "hgcn/ops/graph.hpp"
#include "hgcn/pipeline/predict.hpp"

namespace hgcn::test {
namespace {

/// The GPU, if there is one. `HGCN_TEST_DEVICE` names a device that has to be there.
std::optional<at::Device> real_device() {
  if (const char* name = std::getenv("HGCN_TEST_DEVICE")) {
    return resolve_device(name);
  }
  const at::Device best = resolve_device("auto");
  return best.is_cpu() ? std::nullopt : std::optional(best);
}

class StandIn : public testing::Test {
 protected:
  void SetUp() override {
    if (real_device()) {
      GTEST_SKIP()
          << "Torch takes one accelerator a process, so a real device rules out the stand-in";
    }
    // Autograd counts the devices once, so this one has to exist before the first gradient.
    stand_in_device();
  }
};

class OnDevice : public StandIn, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "stand_in") {
      StandIn::SetUp();
    } else if (!real_device()) {
      GTEST_SKIP() << "there is no CUDA GPU";
    }
  }
  static at::Device device() { return real_device() ? *real_device() : stand_in_device(); }
};
INSTANTIATE_TEST_SUITE_P(, OnDevice, testing::Values("cuda", "stand_in"),
                         [](const auto& each) { return each.param; });

const Study& small_study() {
  static const Study study =
      simulate({.rows = 45, .columns = 60, .links = 600, .genes = 90, .protein_edges = 400});
  return study;
}

TrainedModel fit_on(at::Device device, const Study& study, const ModelSpec& spec) {
  const ThreadLimit too_small_to_share(1);
  std::shared_ptr<Model> model = spec.make();
  model->fit(study, {.run = Context(), .random = Random(), .device = device, .scores_only = true});
  return {.spec = spec, .model = model};
}

void expect_close(const at::Tensor& actual, const at::Tensor& expected) {
  ASSERT_EQ(actual.sizes(), expected.sizes());
  const auto largest = expected.abs().max().item<double>();
  EXPECT_GT(largest, 0);
  EXPECT_LE(actual.cpu().sub(expected).abs().max().item<double>(), 1e-3 * largest);
}

at::Tensor noise(at::IntArrayRef size, at::Device device) {
  return at::randn(size, make_generator(Random(1)), at::kFloat).to(device);
}

WeightedMatrix graph(const std::string& type, at::Device device) {
  return WeightedMatrix(small_study().side_data().relation(type, "gene"), device);
}

/// Gives `make()` the same weights on both devices, and compares `forward(module, device)` and the
/// gradient of every parameter.
template <class Make, class Forward>
void expect_same_outputs_and_gradients(at::Device device, const Make& make,
                                       const Forward& forward) {
  const auto run_on = [&](at::Device place) {
    auto module = make();
    module->to(place);
    std::vector<at::Tensor> results = {forward(module, place)};
    EXPECT_EQ(results[0].device(), place);
    results[0].mul(noise(results[0].sizes(), place)).sum().backward();
    for (const at::Tensor& parameter : module->parameters()) {
      results.push_back(parameter.grad());
    }
    return results;
  };
  const auto expected = run_on(at::kCPU);
  const auto actual = run_on(device);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    SCOPED_TRACE(i);
    expect_close(actual[i], expected[i]);
  }
}

PairIndex links_on(at::Device device) {
  return to_tensor(small_study().links()).to(device);
}

at::Tensor all_scores(const Model& model) {
  return model.score_nodes(Side::Rows, to_tensor(warm_nodes(small_study(), Side::Rows)));
}

std::vector<ModelSpec> every_model() {
  std::vector<ModelSpec> specs;
  for (const ModelEntry& entry : registered_models()) {
    specs.emplace_back(entry.name.c_str());
  }
  return specs;
}

ModelSpec brief(const ModelSpec& spec, int epochs = 5) {
  Json options = spec.options();
  if (options.contains("epochs")) {
    options["epochs"] = epochs;
  }
  if (options.contains("members")) {
    options["members"] = 2;
  }
  return {spec.name(), options};
}

TEST_P(OnDevice, ConvolutionsMatchTheCpu) {
  const auto input = [](at::Device place) {
    return noise({small_study().side_data().nodes("gene").size(), 5}, place);
  };
  expect_same_outputs_and_gradients(
      device(), [] { return nn::GraphConv(5, 7); },
      [&](auto& layer, at::Device place) {
        return layer(gcn_operator(graph("gene", place)), input(place));
      });
  expect_same_outputs_and_gradients(
      device(), [] { return nn::ChebyshevConv(5, 7, 3); },
      [&](auto& layer, at::Device place) {
        return layer(chebyshev_operator(graph("gene", place)), input(place));
      });
}

TEST_P(OnDevice, TheHgcnmdaNetworkMatchesTheCpu) {
  const Index genes = small_study().side_data().nodes("gene").size();
  for (const nn::Filter filter : {nn::Filter::Gcn, nn::Filter::Chebyshev}) {
    for (const bool one_hot : {false, true}) {
      expect_same_outputs_and_gradients(
          device(),
          [&] { return nn::Hgcnmda(one_hot ? genes : 8, nn::HgcnmdaShape{.filter = filter}); },
          [&](auto& network, at::Device place) {
            const nn::GeneGraphs graphs{graph("gene", place), graph("disease", place),
                                        graph("mirna", place),
                                        one_hot ? at::Tensor() : noise({genes, 8}, place)};
            return network->forward(graphs, links_on(place));
          });
    }
  }
}

TEST_P(OnDevice, TheGclmiNetworkMatchesTheCpu) {
  const Study& study = small_study();
  expect_same_outputs_and_gradients(
      device(), [&] { return nn::Gclmi(nn::GclmiShape{study.rows(), study.columns(), 7}); },
      [&](auto& network, at::Device place) {
        return network->forward(WeightedMatrix(study.partners(Side::Rows), place),
                                noise({study.rows(), 3}, place), noise({study.columns(), 4}, place),
                                links_on(place));
      });
}

TEST_P(OnDevice, EveryModelEndsAtTheAurocOfTheCpu) {
  const Study& study = small_study();
  const Study training = training_study(study, make_folds(study, {.folds = 3}, 0)[0]);
  std::vector<Pair> pairs;
  std::vector<std::uint8_t> hidden;
  for (Index row = 0; row < study.rows(); ++row) {
    for (Index column = 0; column < study.columns(); ++column) {
      if (!training.linked({row, column})) {
        pairs.push_back({row, column});
        hidden.push_back(study.linked({row, column}));
      }
    }
  }
  for (const ModelSpec& spec : every_model()) {
    SCOPED_TRACE(spec.name());
    const auto auroc_on = [&](at::Device place) {
      const at::Tensor scores =
          fit_on(place, training, brief(spec, 100)).model->score_pairs(to_tensor(pairs));
      EXPECT_EQ(scores.device(), place);
      return areas(to_floats(scores), hidden).auroc;
    };
    // The devices draw other negatives, so they differ as two seeds do.
    EXPECT_NEAR(auroc_on(device()), auroc_on(at::kCPU), 0.04);
  }
}

TEST_P(OnDevice, ModelFilesMoveBetweenDevices) {
  for (const ModelSpec& spec : every_model()) {
    SCOPED_TRACE(spec.name());
    const auto moved = [](const TrainedModel& trained, at::Device place) {
      return model_from_archive(parse_archive(archive_bytes(to_archive(trained))), place);
    };
    const TrainedModel fitted = fit_on(device(), small_study(), brief(spec));
    const TrainedModel on_cpu = moved(fitted, at::kCPU);
    const at::Tensor expected = all_scores(*on_cpu.model);
    EXPECT_TRUE(expected.is_cpu());
    expect_close(all_scores(*fitted.model), expected);
    expect_close(all_scores(*moved(on_cpu, device()).model), expected);
  }
}

TEST_P(OnDevice, ShortlistsAndExplanationsMatchTheCpu) {
  const Study& study = small_study();
  const std::string& disease = study.nodes(Side::Rows).ids[0];
  const Json known = {{"genes", std::vector(study.side_data().nodes("gene").ids.begin(),
                                            study.side_data().nodes("gene").ids.begin() + 9)},
                      {"profile", std::vector<double>(study.nodes(Side::Rows).features.width, 1)}};
  const auto scores_of = [&](const TrainedModel& trained) {
    std::vector<double> scores =
        explain(trained, disease, study.nodes(Side::Columns).ids[1]).pair.columns[2].numbers;
    for (const PredictRequest& request :
         {PredictRequest{.nodes = {disease}}, PredictRequest{.all = true, .top = 3},
          PredictRequest{.new_type = "disease", .new_node = known}}) {
      std::ranges::copy(predict(trained, request).table.columns[2].numbers,
                        std::back_inserter(scores));
    }
    return at::tensor(scores, at::kDouble);
  };
  for (const ModelSpec spec : {"hgcnmda", "gclmi", kDefaultModel}) {
    SCOPED_TRACE(spec.name());
    const TrainedModel fitted = fit_on(device(), study, brief(spec));
    expect_close(scores_of(fitted), scores_of(model_from_archive(to_archive(fitted))));
  }
}

TEST(Cuda, CrossValidationEndsAtTheAurocOfTheCpu) {
  if (!real_device()) {
    GTEST_SKIP() << "there is no CUDA GPU";
  }
  const auto run_on = [&](const std::string& name) {
    return cross_validate(small_study(), {"hgcnmda", "gclmi", kDefaultModel}, {}, {.device = name})
        .models;
  };
  const auto expected = run_on("cpu");
  const auto actual = run_on(real_device()->str());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const auto auroc = [&](const auto& models) {
      return models[i].overall.metrics.at("auroc").mean;
    };
    EXPECT_NEAR(auroc(actual), auroc(expected), 0.02) << expected[i].spec.name();
  }
}

TEST_P(OnDevice, ReplayedEpochsEqualLaunchedOnes) {
  const auto train = [&](bool replay) {
    const at::Tensor weight = noise({50}, device()).requires_grad_();
    const at::Generator generator = make_generator(Random(3), device());
    const auto error = [&](int /*epoch*/) {
      return weight.sub(at::rand({50}, generator, weight.options())).square().mean();
    };
    const TrainingCurves curves = minimise(
        {weight}, error, {.epochs = 70, .learning_rate = 0.1, .l2 = 0.01, .anneal = true},
        Context(), {.replay = replay ? std::optional(std::vector{generator}) : std::nullopt});
    return std::pair(curves, to_floats(weight));
  };
  EXPECT_EQ(train(true), train(false));
}

TEST_P(OnDevice, AFitThatFailsLeavesTheDeviceUsable) {
  const at::Tensor weight = noise({5}, device()).requires_grad_();
  const auto train = [&](int failing_call) {
    int calls = 0;
    const auto error = [&](int /*epoch*/) {
      const at::Tensor value = weight.square().sum();
      return ++calls == failing_call ? throw Error("failed") : value;
    };
    return minimise({weight}, error, {.epochs = 5}, Context(),
                    {.replay = std::vector<at::Generator>()});
  };
  // On a GPU the second call is the one that is recorded.
  EXPECT_THROW(train(1), Error);
  EXPECT_THROW(train(2), Error);
  const std::vector<float> errors = train(0).at("error");
  EXPECT_LT(errors.back(), errors.front());
}

TEST(Cuda, FoldsSideBySideEqualFoldsInTurn) {
  if (!real_device()) {
    GTEST_SKIP() << "there is no CUDA GPU";
  }
  const Json hard = {{"filter", "chebyshev"}, {"dropout", 0.3}, {"negatives", "farthest"}};
  const auto run_on = [&](int threads) {
    return cross_validate(small_study(),
                          {brief({"hgcnmda", hard}), brief("gclmi", 40), brief(kDefaultModel, 40)},
                          {.repeats = 3}, {.threads = threads, .device = real_device()->str()})
        .models;
  };
  const auto expected = run_on(1);
  const auto actual = run_on(8);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const auto aurocs = [&](const auto& models) {
      return at::tensor(models[i].overall.metrics.at("auroc").folds, at::kDouble);
    };
    SCOPED_TRACE(expected[i].spec.name());
    expect_close(aurocs(actual), aurocs(expected));
  }
}

TEST_F(StandIn, RefusesWhatCudaRefusesAndCountsTransfers) {
  const at::Tensor here = at::ones({2, 2});
  const at::Tensor there = here.to(stand_in_device());
  EXPECT_ANY_THROW(there.add(here));
  EXPECT_ANY_THROW(there.mm(here));
  EXPECT_ANY_THROW(there.index_select(0, at::ones({1}, at::kLong)));
  EXPECT_ANY_THROW(at::rand({1}, make_generator(Random()), there.options()));
  take_transfers();
  const at::Tensor sum = there.mm(there).sum();
  EXPECT_TRUE(take_transfers().empty());
  EXPECT_EQ(sum.item<float>(), 8);
  EXPECT_EQ(take_transfers().size(), 1);
}

TEST_F(StandIn, AnEpochMakesNoRoundTripToTheHost) {
  const Json models = Json::parse(R"([
      {"name": "gclmi"}, {"name": "fusion"}, {"name": "hgcnmda"},
      {"name": "hgcnmda", "filter": "chebyshev", "features": "one-hot", "dropout": 0.5},
      {"name": "hgcnmda", "negatives": "farthest"},
      {"name": "hgcnmda", "negatives": "farthest-from-mean"}])");
  for (Json model : models) {
    const auto transfers_in = [&](int epochs) {
      model["epochs"] = epochs;
      take_transfers();
      fit_on(stand_in_device(), small_study(), Setting(model));
      return take_transfers();
    };
    transfers_in(1);  // The first fit also does the work that fits share.
    EXPECT_EQ(transfers_in(2), transfers_in(6)) << model;
  }
}

}  // namespace

}  // namespace hgcn::test
