#pragma once

#include <memory>
#include <span>

#include "hgcn/models/training.hpp"
#include "models/fusion/channels.hpp"

namespace hgcn::fusion {

struct HeadOptions {
  int members = 4;
  std::vector<int> hidden = {64, 32};
  int batch = 512;
  TrainingOptions training = {.epochs = 1200, .learning_rate = 0.008, .l2 = 1};

  void declare(OptionTable& table);
};

class Head;

/// A trained head, which scores pairs from the channels of any set of visible links.
class Ranker {
 public:
  /// Trains on episodes of `study`.
  Ranker(const Study& study, const SideEvidence& evidence, const HeadOptions& options,
         const FitContext& context);
  /// Restores what `save` wrote. Throws `InputError`.
  Ranker(const State& state, std::int64_t channels, const HeadOptions& options, at::Device device);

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
  at::Tensor score_block(const Channels& channels, std::span<const Index> rows,
                         std::span<const Index> columns, bool each_member) const;
  at::TensorOptions floats() const { return at::dtype(at::kFloat).device(device_); }

  at::Device device_;
  std::shared_ptr<Head> head_;
  TrainingCurves curves_;
};

}  // namespace hgcn::fusion
