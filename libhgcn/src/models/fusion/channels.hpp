#pragma once

#include <memory>

#include <ATen/core/Tensor.h>

#include "hgcn/data/study.hpp"
#include "models/fusion/chance.hpp"
#include "models/fusion/side_evidence.hpp"
#include "models/fusion/source.hpp"

namespace hgcn::fusion {

/// Every channel of any pair, given the links that are visible. Memory is linear in nodes and
/// links.
class Channels {
 public:
  /// The leading channels, which follow from degrees alone. The first two say whether the row and
  /// the column have no link.
  static constexpr int kPopularityChannels = 5;

  /// About how many pairs have their channels in memory at once, on each thread.
  static constexpr std::int64_t kPiece = 4096;

  /// `by_links` is as `link_similarities` gives it for `study`.
  Channels(Study study, const SideEvidence& evidence, const std::vector<Similarity>& by_links);
  Channels(const Channels&) = delete;
  Channels& operator=(const Channels&) = delete;

  const Study& study() const { return study_; }
  std::int64_t count() const { return std::ssize(kinds_); }
  /// The kind of evidence that each channel is.
  const std::vector<std::string>& kinds() const { return kinds_; }
  /// Worth calling before `of` is called from several threads.
  void prepare(Side anchors) const;
  /// [pairs, count()], on the CPU.
  at::Tensor of(std::span<const Pair> pairs, Side anchors) const;
  /// Cuts `pairs` into pieces and calls `use(positions, channels)` for each, from any thread.
  void in_pieces(std::span<const Pair> pairs,
                 const std::function<void(const at::Tensor&, const at::Tensor&)>& use) const;

 private:
  void add(std::unique_ptr<Source> source);

  Study study_;
  Chance chance_;
  std::vector<std::unique_ptr<Source>> sources_;
  std::vector<std::int64_t> first_channels_;
  std::vector<std::string> kinds_;
};

/// The labels of the similarities that derive from links; none if the plan leaves links out.
std::vector<Label> link_labels(const Plan& plan);
/// Those similarities, in the same order.
std::vector<Similarity> link_similarities(const Study& study, const Plan& plan,
                                          const Context& context);

}  // namespace hgcn::fusion
