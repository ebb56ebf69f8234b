// Trains the GCLMI network as any other torch::nn module, with Torch's own optimiser.
#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/ones.h>
#include <hgcn/models/negatives.hpp>
#include <hgcn/nn/gclmi.hpp>
#include <hgcn/ops/rows.hpp>
#include <torch/optim/adam.h>

#include "example.hpp"

using hgcn::Side;

at::Tensor fit(const hgcn::Study& study, const hgcn::Context& context, at::Device device) {
  const auto profiles = [&](Side side) {
    const hgcn::Nodes& nodes = study.nodes(side);
    const at::Tensor values =
        nodes.features.width > 0 ? hgcn::to_tensor(nodes.features) : at::ones({nodes.size(), 1});
    return hgcn::unit_rows(values).to(device);
  };
  const at::Tensor inputs =
      hgcn::nn::gclmi_inputs(hgcn::to_coo(study.partners(Side::Rows)).to(device),
                             profiles(Side::Rows), profiles(Side::Columns));

  const hgcn::Random random(context.seed);
  const hgcn::nn::GclmiShape shape{
      .rows = study.rows(), .columns = study.columns(), .inputs = inputs.size(1), .width = 64};
  hgcn::nn::Gclmi network(shape, random.split("weights"));
  network->to(device);

  const hgcn::PairIndex links = hgcn::to_tensor(study.links()).to(device);
  hgcn::UniformNegatives negatives(study, random.split("negatives"), device);
  torch::optim::Adam adam(network->parameters(),
                          torch::optim::AdamOptions(0.01).weight_decay(3e-4));
  for (int epoch = 0; epoch < 250; ++epoch) {
    const at::Tensor errors = at::cat({network->forward(inputs, links) - 1,
                                       network->forward(inputs, negatives.draw(3 * links.size()))});
    adam.zero_grad();
    errors.square().mean().sqrt().backward();
    adam.step();
  }

  const auto [rows, columns] = network->encode(inputs);
  return network->decoder->forward(rows, columns);
}

int main(int argc, char** argv) {
  return example::run(argc, argv, [](const auto&... job) { example::measure(job..., fit); });
}
