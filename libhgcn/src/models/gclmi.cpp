#include "hgcn/nn/gclmi.hpp"

#include "hgcn/core/error.hpp"
#include "hgcn/core/memory.hpp"
#include "hgcn/core/options.hpp"
#include "hgcn/models/negatives.hpp"
#include "hgcn/models/training.hpp"
#include "hgcn/ops/rows.hpp"
#include "models/builtin.hpp"
#include "models/embedding_model.hpp"

namespace hgcn {
namespace {

enum class Profiles { Given, None };

struct GclmiOptions {
  Profiles features = Profiles::Given;
  int width = 64;
  double negative_ratio = 3;
  TrainingOptions training{.epochs = 200, .learning_rate = 0.01, .l2 = 5e-4, .anneal = true};

  void declare(OptionTable& table) {
    table.choice("features", features, {{"given", Profiles::Given}, {"none", Profiles::None}},
                 "given takes profiles from data.features; none replaces every value by 1, the "
                 "paper's ablation.");
    table.add("width", width, between(1, 8192), "Units in the embeddings.");
    table.add("negative_ratio", negative_ratio, at_least(0),
              "Negatives for each link, redrawn every epoch.");
    training.declare(table);
  }
};

class GclmiModel : public EmbeddingModel {
 public:
  void declare(OptionTable& table) override { options_.declare(table); }

  bool reads_side_data(Side side) const override { return uses_profiles(study().nodes(side)); }
  std::optional<float> threshold() const override { return 0.5F; }

  // A node without links has only its own profile in G, and has learned no bias.
  at::Tensor score_new(const Study& extended, Side side) const override {
    const Nodes& nodes = extended.nodes(side);
    if (!uses_profiles(nodes) || nodes.features.present.back() == 0) {
      throw InputError(
          "gclmi knows a new " + nodes.type + " only by its profile, and " +
          (uses_profiles(nodes) ? "none was given" : "this model was trained without any"));
    }
    const at::Tensor profile = features(nodes)[-1];
    const std::int64_t row_width = input_width(study().nodes(Side::Rows));
    const at::Tensor weight =
        expect(state(), "weight", {shape().inputs, embeddings()->rows.size(1)});
    return score_embedding(
        profile.matmul(weight.narrow(0, side == Side::Rows ? 0 : row_width, profile.size(0)))
            .relu(),
        side);
  }

 private:
  bool uses_profiles(const Nodes& nodes) const {
    return options_.features == Profiles::Given && nodes.features.width > 0;
  }

  static std::int64_t input_width(const Nodes& nodes) { return std::max(nodes.features.width, 1); }

  /// Unit rows, so that the units of the user's profiles do not matter; zeros for a node without
  /// one.
  at::Tensor features(const Nodes& nodes) const {
    const at::Tensor values = uses_profiles(nodes)
                                  ? unit_rows(to_tensor(nodes.features).to(at::kDouble))
                                  : at::ones({nodes.size(), input_width(nodes)});
    return values.to(device(), at::kFloat);
  }

  nn::GclmiShape shape() const {
    return {study().rows(), study().columns(),
            input_width(study().nodes(Side::Rows)) + input_width(study().nodes(Side::Columns)),
            options_.width};
  }

  void learn(const FitContext& context) override {
    const nn::GclmiShape size = shape();
    // The profiles, in float64 while they are scaled; the bias with its gradients and Adam's
    // moments.
    const auto floats_per_node = static_cast<double>((3 * size.inputs) + (8 * size.width));
    require_memory(sizeof(float) * floats_per_node * (size.rows + size.columns), "gclmi",
                   "lower width, or shorten the profiles");

    const nn::GclmiFactors inputs(WeightedMatrix(study().partners(Side::Rows), device()),
                                  features(study().nodes(Side::Rows)),
                                  features(study().nodes(Side::Columns)));
    nn::Gclmi network(size, context.random.split("weights"));
    network->to(device());

    Batch batch(to_tensor(study().links()).to(device()));
    UniformNegatives negatives(study(), context.random.split("negatives"), device());
    const std::int64_t count = negative_count(study(), options_.negative_ratio);
    const auto root_mean_square = [&](int /*epoch*/) {
      // Keeps the root's gradient finite at a perfect fit.
      constexpr double kSmallestError = 1e-12;
      const at::Tensor scores =
          batch.score(*network->decoder, network->encode(inputs), negatives.draw(count));
      return at::mse_loss(scores, batch.labels()).clamp_min(kSmallestError).sqrt();
    };
    TrainingCurves curves = minimise(network->parameters(), root_mean_square, options_.training,
                                     context.run, {.replay = std::vector{negatives.generator()}});
    keep(*network, network->encode(inputs), std::move(curves));
  }

  GclmiOptions options_;
};

}  // namespace

std::unique_ptr<Model> make_gclmi() {
  return std::make_unique<GclmiModel>();
}

}  // namespace hgcn
