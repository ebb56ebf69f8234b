#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "hgcn/data/study.hpp"

namespace hgcn {

class Model;

/// The first of `Ranker::supports()`: the mark of a pair that nothing else speaks for.
inline constexpr const char* kPopularityOnly = "popularity only";

/// A scored pair, and its place among the candidates of its query node. Ranks count from 1.
struct RankedPair {
  Pair pair;
  float score = 0;
  /// Equal scores are ordered by popularity, and then by identifier.
  Index rank = 0;
  /// By the candidate's number of links alone; equal numbers share the best rank.
  Index popularity_rank = 0;
  /// The range of its rank over the model and the members of its ensemble.
  Index best_rank = 0;
  Index worst_rank = 0;
  /// Its strongest evidence, as a position in `Ranker::supports()`.
  std::int32_t support = 0;
};

struct RankOptions {
  /// The side of the query nodes; their candidates are the nodes of the other side.
  Side side = Side::Rows;
  /// Whether known links are candidates too.
  bool known = false;
  /// Whether to ask the model for rank ranges and evidence, which cost several scores a pair.
  bool details = true;
};

/// Ranks the candidates of a fitted model, which must outlive it. A call holds the scores of all of
/// its query nodes, so give it `block_size` of them at a time.
class Ranker {
 public:
  Ranker(const Model& model, const RankOptions& options);
  ~Ranker();

  /// The `count` best candidates of each query node in turn, best first; 0 gives them all.
  std::vector<RankedPair> top(std::span<const Index> queries, int count) const;
  /// The same for the last query node of `extended`, which is not in the model's study. It has no
  /// rank ranges. Throws `InputError` if the model cannot score it.
  std::vector<RankedPair> top_of_new(const Study& extended, int count) const;
  /// These pairs, in their order. A link that is no candidate gets the rank that it would have.
  std::vector<RankedPair> place(std::span<const Pair> pairs) const;

  std::int64_t block_size() const;
  /// Whether candidates carry `best_rank` and `worst_rank`.
  bool has_ranges() const;
  const std::vector<std::string>& supports() const;

 private:
  struct Parts;
  std::unique_ptr<const Parts> parts_;
};

/// The nodes on `side`, those with the most links first.
std::vector<Index> by_popularity(const Study& study, Side side);

}  // namespace hgcn
