#include "models/embedding_model.hpp"

#include <cmath>

#include "hgcn/core/memory.hpp"
#include "hgcn/nn/layers.hpp"
#include "hgcn/ops/rows.hpp"

namespace hgcn {

void EmbeddingModel::keep(const torch::nn::Module& network, const Embeddings& nodes,
                          TrainingCurves curves, State more) {
  for (const auto& parameter : network.named_parameters()) {
    more[parameter.key()] = parameter.value().detach();
  }
  // Copies, so that they are aligned as a loaded model's are, and BLAS rounds both alike.
  more["row_embeddings"] = nodes.rows.detach().clone();
  more["column_embeddings"] = nodes.columns.detach().clone();
  curves_ = std::move(curves);
  load_state(more);
}

void EmbeddingModel::load_state(const State& state) {
  state_ = state;
  nodes_.rows = expect(state, "row_embeddings", {study().rows(), -1});
  const std::int64_t width = nodes_.rows.size(1);
  nodes_.columns = expect(state, "column_embeddings", {study().columns(), width});
  decoder_ = expect(state, "decoder.weight", {width, width});
  decoded_rows_ = nodes_.rows.mm(decoder_);
}

void EmbeddingModel::load_weights(torch::nn::Module& network) const {
  network.to(device());
  network.eval();
  for (auto& parameter : network.named_parameters()) {
    parameter->requires_grad_(false).copy_(expect(state_, parameter.key(), parameter->sizes()));
  }
}

at::Tensor EmbeddingModel::score(const at::Tensor& rows, const at::Tensor& columns) const {
  return decoded_rows_.index_select(0, rows.to(device()))
      .mm(nodes_.columns.index_select(0, columns.to(device())).t());
}

at::Tensor EmbeddingModel::score_pairs(const PairIndex& pairs) const {
  return pair_dots(decoded_rows_, nodes_.columns, pairs);
}

at::Tensor EmbeddingModel::score_embedding(const at::Tensor& embedding, Side side) const {
  return side == Side::Rows ? nodes_.columns.mv(embedding.matmul(decoder_))
                            : decoded_rows_.mv(embedding);
}

at::Tensor Batch::score(const nn::BilinearDecoderImpl& decoder, const Embeddings& nodes,
                        const PairIndex& negatives) {
  const PairIndex pairs{at::cat({links_.rows, negatives.rows}),
                        at::cat({links_.columns, negatives.columns})};
  if (!labels_.defined() || labels_.size(0) != pairs.size()) {
    labels_ = at::zeros({pairs.size()}, nodes.rows.options());
    labels_.slice(0, 0, links_.size()).fill_(1);
  }
  // On a GPU, one product replaces two gathers, wherever its result is no larger than theirs.
  const std::int64_t columns = nodes.columns.size(0);
  if (!nodes.rows.is_cpu() && nodes.rows.size(0) * columns <= pairs.size() * nodes.rows.size(1)) {
    return decoder.forward(nodes.rows, nodes.columns)
        .view(-1)
        .index_select(0, pairs.columns.add(pairs.rows, columns));
  }
  return decoder.forward(nodes.rows, nodes.columns, pairs);
}

std::int64_t negative_count(const Study& study, double ratio) {
  constexpr double kBytesPerPair = 64;
  const double count = std::ceil(ratio * static_cast<double>(study.links().size()));
  require_memory(count * kBytesPerPair, "one epoch's negatives", "lower negative_ratio");
  return static_cast<std::int64_t>(count);
}

}  // namespace hgcn
