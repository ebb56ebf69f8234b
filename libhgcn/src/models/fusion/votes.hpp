#pragma once

#include <mutex>

#include "hgcn/data/study.hpp"
#include "models/fusion/chance.hpp"
#include "models/fusion/side_evidence.hpp"
#include "models/fusion/source.hpp"

namespace hgcn::fusion {

/// The log of 1 plus each degree.
std::vector<float> log_degrees(const Adjacency& partners);

/// How the nodes that resemble one end of a pair are linked to its other end. There is a broad
/// vote, weighted by similarity, and a sharp one, weighted by its fourth power. Each gives the
/// share in favour, the excess over chance and the weight of the voters; last comes their mean log
/// degree. A node without links has no vote.
class Votes : public Source {
 public:
  /// `study` and `chance` must outlive it.
  Votes(const Study& study, const Chance& chance, Similarity similarity);

  std::vector<std::string> kinds() const override;
  void prepare(Side anchors) const override;
  void fill(const Batch& batch, Slots slots) const override;

 private:
  static constexpr int kPowers = 2;
  using Weights = std::array<float, kPowers>;

  /// All that one node's votes need, apart from the partner.
  struct Electorate {
    std::array<Chance::Curve, kPowers> expected{};
    Weights per_weight{};
    Weights per_spread{};
    Weights log_weight{};
    float log_degree = 0;
  };

  Side side() const { return similarity_.label.side; }
  Weights weights(float similarity) const;
  Electorate electorate(Index node) const;
  void list_followers() const;
  /// Adds the votes for the pairs of `anchor`, which is on `anchors`, to `tally` [partners].
  void count(Side anchors, Index anchor, std::span<Weights> tally) const;

  const Study& study_;
  const Chance& chance_;
  Similarity similarity_;
  /// Makes a typical nearest neighbour weigh 1.
  float scale_ = 1;
  std::vector<float> log_degrees_;

  /// These span all nodes of the similarity's side, and only anchors on the other side need them.
  mutable std::once_flag prepared_;
  mutable std::vector<Electorate> electorates_;
  /// For each node, those that have it as a neighbour.
  mutable std::vector<std::int64_t> follower_starts_;
  mutable std::vector<Neighbour> followers_;
};

}  // namespace hgcn::fusion
