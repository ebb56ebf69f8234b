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
  /// [examples, 2]: 1 if the row, or the column, was hidden as a whole.
  at::Tensor new_ends;
};

/// An ensemble of small networks from channels to log-odds, run as one batched network.
class Head : public torch::nn::Module {
 public:
  Head(std::int64_t channels, const HeadOptions& options, Random random);

  /// [pairs, channels] to the networks' input. Popularity is standardised. Every other channel
  /// becomes its departure from what popularity predicts, so that 0 stands for no evidence.
  at::Tensor standardise(const at::Tensor& channels) const;
  /// Standardised [members, pairs, channels] to [members, pairs].
  at::Tensor forward(const at::Tensor& inputs) const;
  /// Raw [pairs, channels] to scores, [members, pairs]. `keep` [channels], if defined, is 0 for the
  /// channels whose evidence is to be removed.
  at::Tensor score(const at::Tensor& channels, const at::Tensor& keep = {}) const;

  TrainingCurves learn(Examples examples, const HeadOptions& options, const FitContext& context);

  std::int64_t members() const { return shift_.size(0); }
  /// Every parameter and buffer, by name.
  State tensors() const;

 private:
  void fit_standardisation(const at::Tensor& channels);
  /// [members, pairs]: the shift for ends without links, from [members, pairs, 2] flags.
  at::Tensor unlinked_shift(const at::Tensor& unlinked) const;

  /// [channels], [popularity channels, channels] and [channels].
  at::Tensor centre_;
  at::Tensor slopes_;
  at::Tensor scale_;
  std::vector<at::Tensor> weights_;
  std::vector<at::Tensor> biases_;
  /// [members, 2, 1]. The networks rank the pairs of a node without links as if it were new and
  /// typical. Among known nodes it is likelier to be obscure, and this says how much.
  at::Tensor shift_;
};

}  // namespace hgcn::fusion
