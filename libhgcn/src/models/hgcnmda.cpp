#include "hgcn/nn/hgcnmda.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "hgcn/core/error.hpp"
#include "hgcn/core/memory.hpp"
#include "hgcn/core/options.hpp"
#include "hgcn/models/negatives.hpp"
#include "hgcn/models/training.hpp"
#include "hgcn/ops/node2vec.hpp"
#include "hgcn/ops/rows.hpp"
#include "models/builtin.hpp"
#include "models/embedding_model.hpp"

namespace hgcn {
namespace {

enum class GeneFeatures { Node2vec, OneHot, Given };
enum class Negatives { Uniform, Farthest, FarthestFromMean };

/// The options that decide the network's inputs; folds that agree on them share those inputs.
struct InputOptions {
  std::string gene_type;
  GeneFeatures features = GeneFeatures::Node2vec;
  Node2vecOptions node2vec;
  bool centre = true;

  void declare(OptionTable& table) {
    table.add("gene_type", gene_type,
              "The node type that networks join to both sides, if there are several.");
    table.choice("features", features,
                 {{"node2vec", GeneFeatures::Node2vec},
                  {"one-hot", GeneFeatures::OneHot},
                  {"given", GeneFeatures::Given}},
                 "The genes' input features; given takes them from data.features.");
    table.group("node2vec", node2vec);
    table.add("centre", centre,
              "Subtract the genes' mean features before scaling each to unit length.");
  }
};

struct HgcnmdaOptions {
  InputOptions inputs;
  nn::HgcnmdaShape shape;
  Negatives negatives = Negatives::Uniform;
  double negative_ratio = 5;
  TrainingOptions training{.epochs = 600, .learning_rate = 0.05, .l2 = 2e-5, .anneal = true};

  void declare(OptionTable& table) {
    inputs.declare(table);
    table.choice("filter", shape.filter,
                 {{"gcn", nn::Filter::Gcn}, {"chebyshev", nn::Filter::Chebyshev}},
                 "The graph convolution.");
    table.add("order", shape.order, between(1, 32), "Highest order of the Chebyshev polynomials.");
    table.add("layers", shape.layers, between(1, 64), "Graph convolutions.");
    table.add("width", shape.width, between(1, 8192), "Units in each layer and in the embeddings.");
    table.add("dropout", shape.dropout, between(0, 0.99),
              "Share of the convolutions' inputs dropped in training.");
    table.choice("negatives", negatives,
                 {{"uniform", Negatives::Uniform},
                  {"farthest", Negatives::Farthest},
                  {"farthest-from-mean", Negatives::FarthestFromMean}},
                 "Training negatives: at random, the longest edge vectors (the authors' code), or "
                 "those farthest from the links' mean (their text).");
    table.add("negative_ratio", negative_ratio, above(0),
              "Negatives for each link, redrawn every epoch.");
    training.declare(table);
  }
};

const Nodes& find_genes(const SideData& data, const std::string& type) {
  for (const Nodes& genes : data.further_types()) {
    const auto reaches = [&](Side side) { return data.joins(data.nodes(side).type, genes.type); };
    if ((type.empty() || type == genes.type) && std::ranges::all_of(kSides, reaches)) {
      return genes;
    }
  }
  throw InputError(fmt::format(
      "hgcnmda needs networks of types [{0}, {2}] and [{1}, {2}] under data.networks; add them, or "
      "choose "
      "'fusion', which works from links alone",
      data.nodes(Side::Rows).type, data.nodes(Side::Columns).type, type.empty() ? "gene" : type));
}

/// Unit rows, or zeros for a gene of which nothing is known. Undefined for one-hot features.
at::Tensor gene_features(const SideData& data, const InputOptions& options,
                         const Context& context) {
  const Nodes& genes = find_genes(data, options.gene_type);
  const Adjacency& network = data.relation(genes.type, genes.type);
  if (options.features == GeneFeatures::OneHot) {
    return {};
  }
  const bool given = options.features == GeneFeatures::Given;
  at::Tensor features =
      given ? to_tensor(genes.features)
            : to_tensor(node2vec(network, options.node2vec, context)).view({genes.size(), -1});
  if (options.centre) {
    const at::Tensor known = features.ne(0).any(1, true);
    features = (features - features.sum(0) / known.sum().clamp_min(1)) * known;
  }
  return unit_rows(features);
}

class HgcnmdaModel : public EmbeddingModel {
 public:
  void declare(OptionTable& table) override { options_.declare(table); }

  void check(const SideData& data) const override {
    const InputOptions& options = options_.inputs;
    const Nodes& genes = find_genes(data, options.gene_type);
    const bool given = options.features == GeneFeatures::Given;
    if (options.features != GeneFeatures::OneHot &&
        (given ? genes.features.width == 0 : !data.joins(genes.type, genes.type))) {
      throw InputError(fmt::format(
          "hgcnmda needs {} for these features; add that, or set model.features to one-hot",
          given ? "data.features." + genes.type
                : fmt::format("a network of types [{0}, {0}]", genes.type)));
    }
  }

  void prepare(const SideData& data, const Context& context) const override {
    check(data);
    shared_features(data, context);
  }

  std::optional<float> threshold() const override { return 0; }

  at::Tensor score_new(const Study& extended, Side side) const override {
    const SideData& data = extended.side_data();
    const Nodes& genes = find_genes(data, options_.inputs.gene_type);
    const Nodes& nodes = data.nodes(side);
    if (data.relation(nodes.type, genes.type).degree(nodes.size() - 1) == 0) {
      throw InputError(fmt::format(
          "hgcnmda knows a {} only by its {} list, and the new one has none in the study",
          nodes.type, genes.type));
    }
    const bool one_hot = options_.inputs.features == GeneFeatures::OneHot;
    const at::Tensor features =
        one_hot ? at::Tensor() : expect(state(), "gene_features", {genes.size(), -1});
    nn::Hgcnmda network = make_network(data, features, Random());
    load_weights(*network);
    const Embeddings embedded = network->encode(network->prepare(graphs(data, features)));
    return score_embedding(embedded.of(side)[-1], side);
  }

 private:
  std::string features_key(const Context& context) const {
    InputOptions inputs = options_.inputs;
    return fmt::format("hgcnmda {} {}", OptionTable(inputs).values().dump(), context.seed);
  }

  const at::Tensor& shared_features(const SideData& data, const Context& context) const {
    return data.memo(features_key(context), [&](const SideData& side_data) {
      return gene_features(side_data, options_.inputs, context);
    });
  }

  nn::GeneGraphs graphs(const SideData& data, const at::Tensor& features) const {
    const std::string& gene = find_genes(data, options_.inputs.gene_type).type;
    const auto to_genes = [&](const std::string& type) {
      return WeightedMatrix(data.relation(type, gene), device());
    };
    return {to_genes(gene), to_genes(data.nodes(Side::Rows).type),
            to_genes(data.nodes(Side::Columns).type),
            features.defined() ? features.to(device()) : features};
  }

  nn::Hgcnmda make_network(const SideData& data, const at::Tensor& features, Random random) const {
    const nn::HgcnmdaShape& shape = options_.shape;
    const Index genes = find_genes(data, options_.inputs.gene_type).size();
    const std::int64_t inputs = features.defined() ? features.size(1) : genes;
    // Each layer holds about four matrices a term: activations or weights, gradients, Adam's
    // moments.
    const double terms = shape.filter == nn::Filter::Gcn ? 1 : shape.order + 1;
    require_memory(4 * sizeof(float) * terms * shape.layers * shape.width * (genes + shape.width),
                   "hgcnmda", "lower width, layers or order");
    return nn::Hgcnmda(inputs, shape, random);
  }

  struct Sampler {
    /// One epoch's negatives, given that epoch's embeddings.
    std::function<PairIndex(const Embeddings&)> draw;
    std::vector<at::Generator> generators;
  };

  Sampler make_sampler(const PairIndex& links, Random random) const {
    const std::int64_t count = negative_count(study(), options_.negative_ratio);
    if (options_.negatives == Negatives::Uniform) {
      UniformNegatives uniform(study(), random, device());
      return {[uniform, count](const Embeddings&) mutable { return uniform.draw(count); },
              {uniform.generator()}};
    }
    const FarthestNegatives farthest(warm_nodes(study(), Side::Rows),
                                     warm_nodes(study(), Side::Columns),
                                     study().partners(Side::Rows), device());
    const FarthestRule rule =
        options_.negatives == Negatives::Farthest ? FarthestRule::Length : FarthestRule::FromMean;
    return {[=](const Embeddings& nodes) { return farthest.find(nodes, links, rule, count); }};
  }

  void learn(const FitContext& context) override {
    const SideData& data = study().side_data();
    const at::Tensor& features = shared_features(data, context.run);
    nn::Hgcnmda network = make_network(data, features, context.random.split("weights"));
    network->to(device());
    const std::string key =
        fmt::format("{} {} {} {}", features_key(context.run),
                    static_cast<int>(options_.shape.filter), options_.shape.order, device().str());
    const auto& inputs = data.memo(key, [&](const SideData& side_data) {
      return network->prepare(graphs(side_data, features));
    });

    const PairIndex links = to_tensor(study().links()).to(device());
    Sampler sampler = make_sampler(links, context.random.split("negatives"));
    if (options_.shape.dropout > 0) {
      sampler.generators.push_back(network->dropout_generator());
    }
    Batch batch(links);
    const auto cross_entropy = [&](int /*epoch*/) {
      const Embeddings nodes = network->encode(inputs);
      const at::Tensor logits = batch.score(*network->decoder, nodes, sampler.draw(nodes));
      return at::binary_cross_entropy_with_logits(logits, batch.labels());
    };
    TrainingCurves curves = minimise(network->parameters(), cross_entropy, options_.training,
                                     context.run, {.replay = sampler.generators});

    network->eval();
    keep(*network, network->encode(inputs), std::move(curves),
         features.defined() ? State{{"gene_features", features}} : State{});
  }

  HgcnmdaOptions options_;
};

}  // namespace

std::unique_ptr<Model> make_hgcnmda() {
  return std::make_unique<HgcnmdaModel>();
}

}  // namespace hgcn
