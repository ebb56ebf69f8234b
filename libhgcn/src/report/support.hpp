#pragma once

#include <array>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "hgcn/models/model.hpp"
#include "hgcn/report/ranker.hpp"

namespace hgcn {

/// Finds what speaks for a pair, beyond the popularity of its two nodes: from the model's own
/// attribution where it has one, and otherwise from what the study offers to the model.
class Support {
 public:
  /// With `ask_model` false, attribution is left out, since it costs several scores a pair.
  Support(const Model& model, bool ask_model);

  const std::vector<std::string>& labels() const { return labels_; }
  /// Sets the `support` of those that have more than popularity.
  void mark(std::span<RankedPair> candidates) const;
  /// The same for the last node on `side` of `extended`, which has these scores on the CPU.
  void mark_new(const Study& extended, Side side, const at::Tensor& scores,
                std::span<RankedPair> candidates) const;

 private:
  std::int32_t from_structure(Pair pair) const;
  void find_shared_partners(std::span<const RankedPair> candidates) const;
  bool joined_in_three_steps(Pair pair) const;
  void attribute(std::span<RankedPair> candidates) const;

  const Model& model_;
  const Study& study_;
  std::vector<std::string> labels_;
  /// The label of each of the model's kinds of evidence; empty if it is not asked.
  std::vector<std::int32_t> label_of_kind_;
  bool popularity_alone_ = false;
  /// For the rows and the columns, whether the model can read side data of each node.
  std::array<std::vector<bool>, 2> informed_;
  /// For each node of the smaller side, which others share a partner with it; filled on demand.
  Side small_;
  mutable std::vector<std::vector<bool>> shares_partner_;
  mutable std::vector<std::once_flag> filled_;
};

/// Each effect over the sum of the sizes of all of a pair's effects, [pairs, kinds].
at::Tensor effect_shares(const Attribution& attribution);

}  // namespace hgcn
