// A model of your own: a torch::nn module made of hgcn's layers, registered under a name, and
// compared with the built-in models on identical folds.
#include <ATen/TensorOperators.h>
#include <ATen/ops/softplus.h>
#include <hgcn/eval/comparison.hpp>
#include <hgcn/models/negatives.hpp>
#include <hgcn/models/training.hpp>
#include <hgcn/nn/layers.hpp>
#include <hgcn/ops/graph.hpp>

#include "example.hpp"

/// Two graph convolutions over the links themselves, from one-hot nodes.
struct TwoStepNetwork : torch::nn::Module {
  TwoStepNetwork(std::int64_t nodes, int width, hgcn::Random random)
      : first(register_module("first", hgcn::nn::GraphConv(nodes, width, random.split(1)))),
        second(register_module("second", hgcn::nn::GraphConv(width, width, random.split(2)))),
        decoder(register_module("decoder", hgcn::nn::BilinearDecoder(width, random.split(3)))) {}

  at::Tensor forward(const hgcn::SparseMatrix& graph) {
    return second(graph, first->forward_one_hot(graph).relu());
  }

  hgcn::nn::GraphConv first;
  hgcn::nn::GraphConv second;
  hgcn::nn::BilinearDecoder decoder;
};

class TwoStep : public hgcn::Model {
 public:
  void declare(hgcn::OptionTable& table) override {
    table.add("width", width_, hgcn::at_least(1), "Units in each layer.");
    training_.declare(table);
  }

  at::Tensor score(const at::Tensor& rows, const at::Tensor& columns) const override {
    return rows_.index_select(0, rows.to(device()))
        .mm(columns_.index_select(0, columns.to(device())).t());
  }

  hgcn::State state() const override { return {{"rows", rows_}, {"columns", columns_}}; }

 private:
  // study() holds a fold's training links and no others, so nothing here can leak.
  void learn(const hgcn::FitContext& context) override {
    const hgcn::Index rows = study().rows();
    const hgcn::Index nodes = rows + study().columns();
    std::vector<hgcn::Pair> edges;
    for (const hgcn::Pair link : study().links()) {
      edges.push_back({link.row, rows + link.column});
    }
    const hgcn::SparseMatrix graph = hgcn::gcn_operator(
        hgcn::WeightedMatrix(hgcn::Adjacency::undirected(edges, nodes), device()));

    TwoStepNetwork network(nodes, width_, context.random.split("weights"));
    network.to(device());
    const hgcn::PairIndex links = hgcn::to_tensor(study().links()).to(device());
    hgcn::UniformNegatives negatives(study(), context.random.split("negatives"), device());
    const auto cross_entropy = [&](int /*epoch*/) {
      const auto sides = network.forward(graph).tensor_split(at::IntArrayRef{rows});
      const auto logits = [&](const auto& pairs) {
        return network.decoder->forward(sides[0], sides[1], pairs);
      };
      return at::softplus(-logits(links)).mean() +
             at::softplus(logits(negatives.draw(links.size()))).mean();
    };
    hgcn::minimise(network.parameters(), cross_entropy, training_, context.run);

    const at::NoGradGuard no_grad;
    const at::Tensor embeddings = network.forward(graph);
    rows_ = embeddings.slice(0, 0, rows).mm(network.decoder->weight);
    columns_ = embeddings.slice(0, rows);
  }

  void load_state(const hgcn::State& state) override {
    rows_ = hgcn::expect(state, "rows", {study().rows(), width_});
    columns_ = hgcn::expect(state, "columns", {study().columns(), width_});
  }

  int width_ = 16;
  hgcn::TrainingOptions training_{.epochs = 50, .learning_rate = 0.01, .l2 = 1e-4};
  at::Tensor rows_;
  at::Tensor columns_;
};

void compare(const hgcn::Study& study, const hgcn::Context& context) {
  hgcn::register_model({.name = "two-step",
                        .summary = "Two graph convolutions over the links.",
                        .make = [] { return std::make_unique<TwoStep>(); }});
  for (const auto& model : hgcn::cross_validate(study, {"two-step", "svd"}, {}, context).models) {
    const hgcn::Estimate& auroc = model.overall.metrics.at("auroc");
    std::cout << std::left << std::setw(10) << model.spec.label() << "AUROC " << auroc.mean
              << " +- " << auroc.sd << '\n';
  }
}

int main(int argc, char** argv) {
  return example::run(argc, argv, compare);
}
