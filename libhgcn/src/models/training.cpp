#include "hgcn/models/training.hpp"

#include <cmath>
#include <numbers>

#include <ATen/core/grad_mode.h>
#include <ATen/ops/_foreach_norm.h>
#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <fmt/format.h>
#include <torch/csrc/autograd/autograd.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/options.hpp"
#include "ops/repetition.hpp"

namespace hgcn {
namespace {

/// Adam through Torch's fused operator. Unlike `torch::optim::Adam`, it updates all parameters in
/// one call and keeps its step count on their device.
class FusedAdam {
 public:
  FusedAdam(const std::vector<at::Tensor>& parameters, double l2, bool decoupled)
      : parameters_(parameters),
        steps_(parameters.size(), at::zeros({}, parameters.front().options().dtype(at::kFloat))),
        l2_(l2),
        decoupled_(decoupled) {
    for (const at::Tensor& parameter : parameters) {
      means_.push_back(at::zeros_like(parameter));
      squares_.push_back(at::zeros_like(parameter));
    }
  }

  void step(std::vector<at::Tensor> gradients, const at::Tensor& rate) {
    constexpr double kBeta1 = 0.9;
    constexpr double kBeta2 = 0.999;
    constexpr double kEpsilon = 1e-8;
    for (at::Tensor& gradient : gradients) {
      gradient = gradient.contiguous();
    }
    steps_.front().add_(1);
    if (decoupled_) {
      at::_fused_adamw_(parameters_, gradients, means_, squares_, {}, steps_, rate, kBeta1, kBeta2,
                        l2_, kEpsilon, false, false);
    } else {
      at::_fused_adam_(parameters_, gradients, means_, squares_, {}, steps_, rate, kBeta1, kBeta2,
                       l2_, kEpsilon, false, false);
    }
  }

 private:
  std::vector<at::Tensor> parameters_;
  std::vector<at::Tensor> means_;
  std::vector<at::Tensor> squares_;
  /// One counter, listed once for each parameter.
  std::vector<at::Tensor> steps_;
  double l2_;
  bool decoupled_;
};

/// Each epoch's learning rate.
at::Tensor rates_of(const TrainingOptions& options, const Optimiser& optimiser) {
  std::vector<double> rates;
  for (int epoch = 0; epoch < options.epochs; ++epoch) {
    const double done = static_cast<double>(epoch) / options.epochs;
    const double annealed = options.anneal ? (1 + std::cos(std::numbers::pi * done)) / 2 : 1;
    rates.push_back(options.learning_rate * annealed *
                    (optimiser.schedule ? optimiser.schedule(done) : 1));
  }
  return at::tensor(rates, at::kDouble);
}

void require_finite(double loss, int epoch) {
  if (!std::isfinite(loss)) {
    throw Error(fmt::format(
        "training diverged: the loss is not finite after {} epochs; lower learning_rate", epoch));
  }
}

}  // namespace

void TrainingOptions::declare(OptionTable& table) {
  table.add("epochs", epochs, between(1, 10'000'000), "Steps of Adam; exactly this many are run.");
  table.add("learning_rate", learning_rate, above(0), "Adam's step size.");
  table.add("l2", l2, at_least(0), "Weight of the penalty on squared parameters.");
  table.add("anneal", anneal, "Lower the step size to 0 along half a cosine.");
}

TrainingCurves minimise(const std::vector<at::Tensor>& parameters,
                        const std::function<at::Tensor(int)>& error, const TrainingOptions& options,
                        const Context& context, const Optimiser& optimiser) {
  FusedAdam adam(parameters, options.l2, optimiser.decoupled);
  const at::TensorOptions like = parameters.front().options();
  const at::Device device = like.device();
  const at::Tensor rates =
      rates_of(options, optimiser).to(device, device.is_cpu() ? at::kDouble : at::kFloat);
  // For each epoch, its error and then the length of each parameter that is penalised.
  const at::Tensor history =
      at::zeros({options.epochs, 1 + (optimiser.decoupled ? 0 : std::ssize(parameters))}, like);
  // A replayed epoch cannot ask the host which one it is.
  const at::Tensor position = at::zeros({1}, like.dtype(at::kLong));

  int epoch = 0;
  const auto run_epoch = [&] {
    const at::Tensor value = error(epoch);
    if (value.is_cpu()) {
      require_finite(value.item<double>(), epoch);
    }
    std::vector<at::Tensor> gradients = torch::autograd::grad({value}, parameters);

    const at::NoGradGuard no_grad;
    std::vector<at::Tensor> record;
    if (!optimiser.decoupled) {
      record = at::_foreach_norm(parameters);
    }
    record.insert(record.begin(), value.squeeze().to(like));
    history.index_copy_(0, position, at::stack(record).unsqueeze(0));
    adam.step(std::move(gradients), rates.index_select(0, position).squeeze());
    position.add_(1);
  };
  Progress progress(context, "training", options.epochs);
  const auto count_epoch = [&] {
    ++epoch;
    progress.advance();
  };
  if (optimiser.replay) {
    replay({device, options.epochs, run_epoch, *optimiser.replay, count_epoch});
  }
  while (epoch < options.epochs) {
    run_epoch();
    count_epoch();
  }

  const at::NoGradGuard no_grad;
  const at::Tensor errors = history.select(1, 0);
  const at::Tensor losses = errors.add(history.slice(1, 1).square().sum(1), options.l2 / 2);
  const at::Tensor last_lengths = at::stack(at::_foreach_norm(parameters));
  require_finite(losses.sum().add(last_lengths.sum()).item<double>(), options.epochs);
  return {{"error", to_floats(errors)}, {"loss", to_floats(losses)}};
}

}  // namespace hgcn
