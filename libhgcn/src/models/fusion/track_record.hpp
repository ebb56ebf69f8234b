#pragma once

#include "models/fusion/ranker.hpp"

namespace hgcn::fusion {

/// How the shortlists of a second ranker fared on links that were held out from all its training.
class TrackRecord {
 public:
  TrackRecord() = default;
  /// Trains that ranker. The record stays empty if the study is too small to spare any link.
  TrackRecord(const Study& study, const SideEvidence& evidence, const HeadOptions& options,
              const FitContext& context);
  /// Restores what `save` wrote. Throws `InputError`.
  explicit TrackRecord(const State& state);

  void save(State& state) const;
  /// As `Model::precision_at`; `k` is cut to the length of the recorded shortlists.
  std::optional<Precision> precision_at(Side side, int known_links, int k) const;

 private:
  static constexpr int kLength = 100;

  struct Shortlist {
    int known_links = 0;
    /// At most `kLength`.
    int length = 0;
    /// 1 for each rank at which a held-out link stood.
    std::array<int, kLength> hits{};
  };

  static constexpr std::int64_t kFields = sizeof(Shortlist) / sizeof(int);

  void record(const Ranker& ranker, const Channels& channels, const Study& study, Side side,
              std::vector<Index> queries, const FitContext& context);

  BySide<std::vector<Shortlist>> shortlists_;
};

}  // namespace hgcn::fusion
