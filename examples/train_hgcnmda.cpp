// Trains the HGCNMDA network on a study with genes, with the library's own training loop.
#include <ATen/TensorOperators.h>
#include <ATen/ops/softplus.h>
#include <hgcn/models/negatives.hpp>
#include <hgcn/models/training.hpp>
#include <hgcn/nn/hgcnmda.hpp>
#include <hgcn/ops/node2vec.hpp>
#include <hgcn/ops/rows.hpp>

#include "example.hpp"

using hgcn::Side;

at::Tensor fit(const hgcn::Study& study, const hgcn::Context& context, at::Device device) {
  const hgcn::SideData& data = study.side_data();
  const auto genes_of = [&](const hgcn::Nodes& nodes) {
    return hgcn::to_coo(data.relation(nodes.type, "gene")).to(device);
  };
  const hgcn::Nodes& genes = data.nodes("gene");
  const at::Tensor vectors =
      hgcn::to_tensor(hgcn::node2vec(data.relation("gene", "gene"), {}, context))
          .view({genes.size(), -1});
  const at::Tensor features = hgcn::unit_rows(vectors - vectors.mean(0)).to(device);

  const hgcn::Random random(context.seed);
  hgcn::nn::Hgcnmda network(features.size(1), hgcn::nn::HgcnmdaShape{}, random.split("weights"));
  network->to(device);
  const auto inputs = network->prepare({.network = genes_of(genes),
                                        .row_genes = genes_of(study.nodes(Side::Rows)),
                                        .column_genes = genes_of(study.nodes(Side::Columns)),
                                        .features = features});

  const hgcn::PairIndex links = hgcn::to_tensor(study.links()).to(device);
  hgcn::UniformNegatives negatives(study, random.split("negatives"), device);
  const auto cross_entropy = [&](int /*epoch*/) {
    const auto [rows, columns] = network->encode(inputs);
    return at::softplus(-network->decoder->forward(rows, columns, links)).mean() +
           at::softplus(network->decoder->forward(rows, columns, negatives.draw(links.size())))
               .mean();
  };
  hgcn::minimise(network->parameters(), cross_entropy,
                 {.epochs = 200, .learning_rate = 0.01, .l2 = 2e-4}, context);

  const auto [rows, columns] = network->encode(inputs);
  return network->decoder->forward(rows, columns);
}

int main(int argc, char** argv) {
  return example::run(argc, argv, [](const auto&... job) { example::measure(job..., fit); });
}
