#include "report/support.hpp"

#include <algorithm>
#include <limits>

#include <ATen/TensorOperators.h>

#include "hgcn/core/parallel.hpp"
#include "hgcn/ops/similarity.hpp"

namespace hgcn {
namespace {

/// Positions in the labels, before those of the model's own kinds.
enum Label : std::int32_t { PopularityOnly, Links, OtherData };

/// Evidence counts as support if it raises the score and makes this share of all movement.
constexpr float kLeastShare = 0.05F;
constexpr std::int64_t kCandidatesPerPiece = 1 << 14;

std::int32_t position_in(std::vector<std::string>& labels, const std::string& label) {
  if (std::ranges::find(labels, label) == labels.end()) {
    labels.push_back(label);
  }
  return static_cast<std::int32_t>(std::ranges::find(labels, label) - labels.begin());
}

}  // namespace

at::Tensor effect_shares(const Attribution& attribution) {
  const at::Tensor effects = attribution.effects.cpu();
  return effects / effects.abs().sum(1, true).clamp_min(std::numeric_limits<float>::min());
}

Support::Support(const Model& model, bool ask_model)
    : model_(model),
      study_(model.study()),
      labels_{kPopularityOnly, "links", "side data"},
      small_(study_.rows() < study_.columns() ? Side::Rows : Side::Columns),
      shares_partner_(study_.nodes(small_).size()),
      filled_(shares_partner_.size()) {
  for (const Side side : kSides) {
    informed_[static_cast<int>(side)] = model.reads_side_data(side)
                                            ? has_side_data(study_.side_data(), side)
                                            : std::vector<bool>(study_.nodes(side).size());
  }
  if (const auto probe = model.attribute(to_tensor(std::vector<Pair>{{0, 0}}))) {
    popularity_alone_ = probe->kinds == std::vector<std::string>{kPopularity};
    for (const std::string& kind : ask_model ? probe->kinds : std::span<const std::string>()) {
      label_of_kind_.push_back(kind == kPopularity ? PopularityOnly : position_in(labels_, kind));
    }
  }
}

void Support::mark(std::span<RankedPair> candidates) const {
  if (popularity_alone_ || candidates.empty()) {
    return;
  }
  find_shared_partners(candidates);
  parallel_blocks(std::ssize(candidates), kCandidatesPerPiece, [&](auto begin, auto end) {
    for (RankedPair& candidate : candidates.subspan(begin, end - begin)) {
      candidate.support = from_structure(candidate.pair);
    }
  });
  if (!label_of_kind_.empty()) {
    attribute(candidates);
  }
}

void Support::mark_new(const Study& extended, Side side, const at::Tensor& scores,
                       std::span<RankedPair> candidates) const {
  // A model that can do without each kind of evidence can score a node of which nothing is known.
  std::vector<float> lift;
  if (!label_of_kind_.empty()) {
    const at::Tensor effects = scores - model_.score_new(study_.with_node(side, {}), side).cpu();
    lift = to_floats(effects - effects.median());
  }
  const bool informed = has_side_data(extended.side_data(), side).back();
  for (RankedPair& candidate : candidates) {
    const bool lifted = lift.empty() || lift[end_of(candidate.pair, other(side))] > 0;
    candidate.support = informed && lifted ? OtherData : PopularityOnly;
  }
}

std::int32_t Support::from_structure(Pair pair) const {
  if (joined_in_three_steps(pair)) {
    return Links;
  }
  const auto informed = [&](Side side) {
    return informed_[static_cast<int>(side)][end_of(pair, side)];
  };
  // One end's side data need something of the other end to meet: its links, or its side data.
  const auto meets = [&](Side side) {
    return informed(side) && (informed(other(side)) ||
                              study_.partners(other(side)).degree(end_of(pair, other(side))) > 0);
  };
  return meets(Side::Rows) || meets(Side::Columns) ? OtherData : PopularityOnly;
}

void Support::find_shared_partners(std::span<const RankedPair> candidates) const {
  std::vector<bool> needed(shares_partner_.size());
  for (const RankedPair& candidate : candidates) {
    needed[end_of(candidate.pair, small_)] = true;
  }
  const auto fill = [&](Index node) {
    std::vector<bool>& near = shares_partner_[node];
    near.resize(shares_partner_.size());
    for (const Index partner : study_.partners(small_)[node]) {
      for (const Index second : study_.partners(other(small_))[partner]) {
        near[second] = true;
      }
    }
  };
  parallel_for(std::ssize(needed), [&](std::int64_t node) {
    if (needed[node]) {
      std::call_once(filled_[node], fill, static_cast<Index>(node));
    }
  });
}

bool Support::joined_in_three_steps(Pair pair) const {
  const std::vector<bool>& near = shares_partner_[end_of(pair, small_)];
  return std::ranges::any_of(study_.partners(other(small_))[end_of(pair, other(small_))],
                             [&](Index second) { return near[second]; });
}

void Support::attribute(std::span<RankedPair> candidates) const {
  std::vector<Pair> pairs(candidates.size());
  std::ranges::transform(candidates, pairs.begin(), &RankedPair::pair);
  const std::vector<float> shares = to_floats(effect_shares(*model_.attribute(to_tensor(pairs))));
  auto share = shares.begin();
  for (RankedPair& candidate : candidates) {
    // What the study does not hold cannot be evidence, whatever its removal does to a score.
    const bool possible = std::exchange(candidate.support, PopularityOnly) != PopularityOnly;
    float strongest = kLeastShare;
    for (const std::int32_t label : label_of_kind_) {
      if (const float own = *share++; possible && label != PopularityOnly && own > strongest) {
        strongest = own;
        candidate.support = label;
      }
    }
  }
}

}  // namespace hgcn
