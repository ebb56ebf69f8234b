#pragma once

#include <vector>

#include <torch/nn/module.h>

#include "models/fusion/ranker.hpp"

namespace hgcn::fusion {

/// What the head learns from, on its device.
struct Examples {
  /// [examples, channels].
  at::Tensor channels;
  /// [examples]: 1 for a hidden link, else 0.
  at::Tensor labels;
  /// [examples]: what the sampling adds to the log-odds.
  at::Tensor offsets;
};

/// An ensemble of small networks from channels to log-odds, run as one batched network.
class Head : public torch::nn::Module {
 public:
  Head(std::int64_t channels, const HeadOptions& options, Random random);

  /// [pairs, channels] to the networks' input. Popularity is standardised. Every other channel
  /// becomes its departure from what popularity predicts, so that 0 stands for no evidence.
  at::Tensor standardise(const at::Tensor& channels) const;
  /// Standardised inputs to [members, pairs]: [members, pairs, channels], or [pairs, channels] if
  /// the members share them.
  at::Tensor forward(const at::Tensor& inputs) const;
  /// Raw [pairs, channels] to scores, [members, pairs]. `keep` [channels], if defined, is 0 for the
  /// channels whose evidence is to be removed.
  at::Tensor score(const at::Tensor& channels, const at::Tensor& keep = {}) const;

  TrainingCurves learn(const Examples& examples, const HeadOptions& options,
                       const TrainingOptions& training, const FitContext& context);
  /// Shifts each member's scores so that it expects as many links among `examples` as there are.
  void calibrate(const Examples& examples);

  std::int64_t members() const { return level_.size(0); }
  /// Every parameter and buffer, by name.
  State tensors() const;

 private:
  void fit_standardisation(const at::Tensor& channels);

  /// [channels], [popularity channels, channels] and [channels].
  at::Tensor centre_;
  at::Tensor slopes_;
  at::Tensor scale_;
  std::vector<at::Tensor> weights_;
  std::vector<at::Tensor> biases_;
  /// [members, 1]: added to every score.
  at::Tensor level_;
};

}  // namespace hgcn::fusion
