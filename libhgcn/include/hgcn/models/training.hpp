#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "hgcn/models/model.hpp"

namespace hgcn {

struct TrainingOptions {
  int epochs = 100;
  double learning_rate = 0.001;
  /// The weight of the penalty `|w|^2 / 2` over all parameters.
  double l2 = 0;
  /// Whether the rate falls to 0 along half a cosine.
  bool anneal = false;

  void declare(OptionTable& table);
};

/// Variations on plain Adam, which a model fixes and its users do not.
struct Optimiser {
  /// AdamW: `l2` shrinks the weights directly and is no part of the loss.
  bool decoupled = false;
  /// The factor on the learning rate, given the share of training that is done; 1 if empty.
  std::function<double(double)> schedule;
  /// Setting this promises that `error` ignores its epoch, launches the same operators on the same
  /// shapes each time, reads nothing back, and draws only from these generators. A build with
  /// `HGCN_CUDA_GRAPHS` then records one epoch on a GPU and replays it.
  std::optional<std::vector<at::Generator>> replay;
};

/// The one training loop. Each epoch it evaluates `error(epoch)`, a scalar that autograd can trace
/// to `parameters`, and takes one fused Adam step. Nothing is copied to the host until the end.
/// Returns the curves "error" and "loss", which adds the penalty. Throws `Error` if the loss or the
/// weights turn non-finite, and `Cancelled`.
TrainingCurves minimise(const std::vector<at::Tensor>& parameters,
                        const std::function<at::Tensor(int epoch)>& error,
                        const TrainingOptions& options, const Context& context,
                        const Optimiser& optimiser = {});

}  // namespace hgcn
