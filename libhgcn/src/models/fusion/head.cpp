#include "models/fusion/head.hpp"

#include <algorithm>
#include <cmath>

#include <ATen/ops/addmm.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_solve.h>
#include <ATen/ops/randint.h>
#include <ATen/ops/zeros.h>

#include "hgcn/core/options.hpp"
#include "hgcn/ops/dense.hpp"
#include "hgcn/ops/ensemble.hpp"
#include "hgcn/ops/rows.hpp"
#include "models/fusion/channels.hpp"

namespace hgcn::fusion {
namespace {

constexpr std::int64_t kPopular = Channels::kPopularityChannels;

/// A short rise, then a straight fall to 0.
double rate_schedule(double done) {
  constexpr double kWarmUp = 0.1;
  constexpr double kStart = 0.02;
  return std::min(kStart + done / kWarmUp, (1 - done) / (1 - kWarmUp));
}

/// A pool of masks to draw from, which is far cheaper than a random number for every input.
/// Popularity is never dropped, since the other channels are measured against it.
at::Tensor dropout_masks(const at::Tensor& inputs, double rate, const at::Generator& generator) {
  constexpr std::int64_t kMasks = 2048;
  at::Tensor masks =
      at::empty({kMasks, inputs.size(1)}, inputs.options()).bernoulli_(1 - rate, generator);
  masks.div_(1 - rate).slice(1, 0, kPopular).fill_(1);
  return masks;
}

}  // namespace

void HeadOptions::declare(OptionTable& table) {
  table.add("members", members, between(1, 64),
            "Networks in the ensemble; their spread gives the rank ranges.");
  table.add("hidden", hidden, between(1, 4096), "Widths of each network's hidden layers.");
  table.add("batch", batch, between(1, 1 << 16), "Pairs that each network sees in a step.");
  table.add("dropout", dropout, between(0, 0.9), "Share of the channels that a step blanks.");
  table.add(
      "epochs", epochs, between(0, 10'000'000),
      "Steps of AdamW; 0 takes one for every four links, from 200 to 1,000. The heads for new "
      "nodes take half as many.");
  table.add("learning_rate", learning_rate, above(0), "AdamW's largest step size.");
  table.add("l2", l2, at_least(0),
            "Weight decay; it is raised on studies with under 30 links for each channel.");
}

Head::Head(std::int64_t channels, const HeadOptions& options, Random random)
    : centre_(register_buffer("centre", at::zeros({channels}, at::kFloat))),
      slopes_(register_buffer("slopes", at::zeros({kPopular, channels}, at::kFloat))),
      scale_(register_buffer("scale", at::zeros({channels}, at::kFloat))),
      level_(register_buffer("level", at::zeros({options.members, 1}, at::kFloat))) {
  const at::Generator generator = make_generator(random);
  std::vector<int> widths = options.hidden;
  widths.push_back(1);
  for (std::int64_t inputs = channels; const int outputs : widths) {
    const std::string layer = std::to_string(weights_.size());
    const double bound = 1 / std::sqrt(inputs);
    weights_.push_back(register_parameter("weight" + layer,
                                          at::empty({options.members, inputs, outputs}, at::kFloat)
                                              .uniform_(-bound, bound, generator)));
    biases_.push_back(
        register_parameter("bias" + layer, at::zeros({options.members, 1, outputs}, at::kFloat)));
    inputs = outputs;
  }
}

at::Tensor Head::standardise(const at::Tensor& channels) const {
  // A node unlike any in training must not send the networks far beyond what they have seen.
  constexpr double kLimit = 12;
  return dense_product(channels.slice(1, 0, kPopular), slopes_.neg(), {.bias = channels})
      .sub_(centre_)
      .mul_(scale_)
      .clamp_(-kLimit, kLimit);
}

at::Tensor Head::forward(const at::Tensor& inputs) const {
  at::Tensor signal = inputs.expand({members(), -1, -1});
  for (std::size_t layer = 0; layer < weights_.size(); ++layer) {
    signal = ensemble_layer(signal, weights_[layer], biases_[layer],
                            layer + 1 < weights_.size() ? Activation::Silu : Activation::None);
  }
  return signal.squeeze(2);
}

at::Tensor Head::score(const at::Tensor& channels, const at::Tensor& keep) const {
  // On the CPU, as many pairs at a time as stay in the cache.
  constexpr std::int64_t kCached = 512;
  const at::NoGradGuard no_grad;
  std::vector<at::Tensor> parts =
      level_.is_cpu() ? channels.split(kCached) : std::vector{channels.to(level_.device())};
  for (at::Tensor& part : parts) {
    const at::Tensor inputs = standardise(part);
    part = forward(keep.defined() ? inputs.mul_(keep) : inputs);
  }
  return at::cat(parts, 1).add_(level_);
}

void Head::fit_standardisation(const at::Tensor& channels) {
  // A channel that varies less than this is constant but for rounding, and is switched off.
  constexpr double kLeastSpread = 1e-4;
  constexpr double kRidge = 1e-3;
  const at::Tensor mean = channels.mean(0);
  const at::Tensor centred = channels.sub(mean);
  const at::Tensor popular = centred.slice(1, 0, kPopular);
  const at::Tensor covariance = popular.t().mm(centred).div_(channels.size(0));
  slopes_.copy_(at::linalg_solve(
      covariance.slice(1, 0, kPopular).add(at::eye(kPopular, channels.options()), kRidge),
      covariance));
  slopes_.slice(1, 0, kPopular).zero_();
  centre_.copy_(mean.sub(mean.slice(0, 0, kPopular).matmul(slopes_)));
  const at::Tensor spread =
      centred.addmm_(popular.clone(), slopes_, 1, -1).square_().mean(0).sqrt_();
  scale_.copy_(spread.reciprocal().masked_fill_(spread.lt(kLeastSpread), 0));
}

TrainingCurves Head::learn(const Examples& examples, const HeadOptions& options,
                           const TrainingOptions& training, const FitContext& context) {
  fit_standardisation(examples.channels);
  const at::Tensor inputs = standardise(examples.channels);
  const at::Generator generator = make_generator(context.random.split("batches"), context.device);
  const at::Tensor masks = dropout_masks(inputs, options.dropout, generator);

  const auto draw = [&](const at::Tensor& all) {
    return at::randint(all.size(0), {options.members * options.batch}, generator,
                       all.options().dtype(at::kLong));
  };
  const auto error = [&](int /*step*/) {
    const at::Tensor drawn = draw(inputs);
    const auto by_member = [&](const at::Tensor& rows) {
      return rows.unflatten(0, {options.members, options.batch});
    };
    const at::Tensor log_odds =
        forward(by_member(pair_products(inputs, masks, {drawn, draw(masks)})));
    return at::binary_cross_entropy_with_logits(
        log_odds.add(by_member(examples.offsets.index_select(0, drawn))),
        by_member(examples.labels.index_select(0, drawn)));
  };
  return minimise(parameters(), error, training, context.run,
                  {.decoupled = true, .schedule = rate_schedule, .replay = std::vector{generator}});
}

void Head::calibrate(const Examples& examples) {
  // Newton's method, with bounded steps and a standard normal prior, as examples may be few.
  constexpr int kSteps = 12;
  if (examples.labels.numel() == 0) {
    return;
  }
  const at::Tensor log_odds = score(examples.channels).sub_(level_).add_(examples.offsets);
  for (int step = 0; step < kSteps; ++step) {
    const at::Tensor expected = log_odds.add(level_).sigmoid_();
    const at::Tensor slope = examples.labels.sub(expected).sum(1, true).sub_(level_);
    const at::Tensor curvature = expected.sub(expected.square()).sum(1, true).add_(1);
    level_.add_(slope.div_(curvature).clamp_(-1, 1));
  }
}

State Head::tensors() const {
  State all;
  for (const auto& named : {named_parameters(), named_buffers()}) {
    for (const auto& item : named) {
      all[item.key()] = item.value().detach();
    }
  }
  return all;
}

}  // namespace hgcn::fusion
