#pragma once

#include "hgcn/models/model.hpp"

namespace torch::nn {
class Module;
}

namespace hgcn {
namespace nn {
class BilinearDecoderImpl;
}

/// What HGCNMDA and GCLMI share once fitted: node embeddings, a bilinear decoder, and the weights
/// of the network that gave them. Scoring needs only the first two, so a loaded model answers at
/// once.
class EmbeddingModel : public Model {
 public:
  State state() const override { return state_; }
  at::Tensor score(const at::Tensor& rows, const at::Tensor& columns) const override;
  at::Tensor score_pairs(const PairIndex& pairs) const override;
  TrainingCurves curves() const override { return curves_; }
  std::optional<Embeddings> embeddings() const override { return nodes_; }

 protected:
  /// Ends a fit. `network` has a submodule "decoder"; `more` is saved beside its weights.
  void keep(const torch::nn::Module& network, const Embeddings& nodes, TrainingCurves curves,
            State more = {});
  void load_state(const State& state) override;
  /// Gives a new network of the same shape the fitted weights. Throws `InputError` if they differ.
  void load_weights(torch::nn::Module& network) const;
  /// The scores of one more node on `side`, with embedding [width], against the other side.
  at::Tensor score_embedding(const at::Tensor& embedding, Side side) const;

 private:
  State state_;
  TrainingCurves curves_;
  Embeddings nodes_;
  at::Tensor decoder_;
  at::Tensor decoded_rows_;
};

/// An epoch's examples: the links, which stay, followed by negatives, which are redrawn.
class Batch {
 public:
  explicit Batch(PairIndex links) : links_(std::move(links)) {}

  /// The decoder's scores for the links and these negatives.
  at::Tensor score(const nn::BilinearDecoderImpl& decoder, const Embeddings& nodes,
                   const PairIndex& negatives);
  /// 1 or 0 for each of the last scores.
  const at::Tensor& labels() const { return labels_; }

 private:
  PairIndex links_;
  at::Tensor labels_;
};

/// `ratio` times the study's links, and at least one unless the ratio is 0. Throws `InputError` if
/// a batch of that size would not fit in memory.
std::int64_t negative_count(const Study& study, double ratio);

}  // namespace hgcn
