#include "hgcn/models/training.hpp"

#include <cmath>
#include <numbers>

#include <ATen/core/grad_mode.h>
#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <fmt/format.h>
#include <torch/csrc/autograd/autograd.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/options.hpp"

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

  void step(std::vector<at::Tensor> gradients, double rate) {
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

at::Tensor sum_of_squares(const std::vector<at::Tensor>& parameters) {
  std::vector<at::Tensor> sums;
  for (const at::Tensor& parameter : parameters) {
    const at::Tensor flat = parameter.view(-1);
    sums.push_back(flat.dot(flat));
  }
  return at::stack(sums).sum();
}

double rate_at(int epoch, const TrainingOptions& options, const Optimiser& optimiser) {
  const double done = static_cast<double>(epoch) / options.epochs;
  const double annealed = options.anneal ? (1 + std::cos(std::numbers::pi * done)) / 2 : 1;
  return options.learning_rate * annealed * (optimiser.schedule ? optimiser.schedule(done) : 1);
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
  const at::Tensor errors = at::zeros({options.epochs}, parameters.front().options());
  const at::Tensor squares = at::zeros_like(errors);
  Progress progress(context, "training", options.epochs);
  for (int epoch = 0; epoch < options.epochs; ++epoch) {
    const at::Tensor value = error(epoch);
    if (value.is_cpu()) {
      require_finite(value.item<double>(), epoch);
    }
    std::vector<at::Tensor> gradients = torch::autograd::grad({value}, parameters);

    const at::NoGradGuard no_grad;
    errors[epoch].copy_(value);
    if (!optimiser.decoupled) {
      squares[epoch].copy_(sum_of_squares(parameters));
    }
    adam.step(std::move(gradients), rate_at(epoch, options, optimiser));
    progress.advance();
  }
  const at::NoGradGuard no_grad;
  const at::Tensor losses = errors.add(squares, options.l2 / 2);
  require_finite(losses.sum().add(sum_of_squares(parameters)).item<double>(), options.epochs);
  return {{"error", to_floats(errors)}, {"loss", to_floats(losses)}};
}

}  // namespace hgcn
