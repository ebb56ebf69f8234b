#pragma once

#include <memory>
#include <span>

#include "hgcn/models/training.hpp"
#include "models/fusion/channels.hpp"

namespace hgcn::fusion {

struct HeadOptions {
  int members = 6;
  std::vector<int> hidden = {32, 16};
  int batch = 512;
  double dropout = 0.1;
  /// 0 chooses by the number of links.
  int epochs = 0;
  double learning_rate = 0.008;
  double l2 = 1;

  void declare(OptionTable& table);
};

class Head;

/// Scores pairs from the channels of any set of visible links. One head learns to find hidden
/// links; two more learn to place a new row and a new column, and take over for nodes without
/// links.
class Ranker {
 public:
  /// Trains on episodes of `study`.
  Ranker(const Study& study, const SideEvidence& evidence, const HeadOptions& options,
         const FitContext& context);
  /// Restores what `save` wrote. Throws `InputError`.
  Ranker(const State& state, const Plan& plan, std::int64_t channels, const HeadOptions& options,
         at::Device device);

  void save(State& state) const;
  const TrainingCurves& curves() const { return curves_; }

  /// [rows, columns].
  at::Tensor score(const Channels& channels, std::span<const Index> rows,
                   std::span<const Index> columns) const;
  /// [members, rows, columns].
  at::Tensor score_members(const Channels& channels, std::span<const Index> rows,
                           std::span<const Index> columns) const;
  /// [pairs].
  at::Tensor score_pairs(const Channels& channels, std::span<const Pair> pairs) const;
  Attribution attribute(const Channels& channels, std::span<const Pair> pairs) const;

 private:
  /// As `Head::score`, with each pair sent to the heads that it needs.
  at::Tensor score_piece(const at::Tensor& channels, const at::Tensor& keep = {}) const;
  at::Tensor score_block(const Channels& channels, std::span<const Index> rows,
                         std::span<const Index> columns, bool each_member) const;
  at::TensorOptions floats() const { return at::dtype(at::kFloat).device(device_); }

  at::Device device_;
  std::shared_ptr<Head> known_;
  BySide<std::shared_ptr<Head>> new_;
  /// The weight of those heads where they apply.
  BySide<float> trust_;
  TrainingCurves curves_;
};

}  // namespace hgcn::fusion
