#pragma once

#include <optional>
#include <vector>

#include "hgcn/core/random.hpp"
#include "hgcn/data/study.hpp"

// A head that is trained on links which its channels can see learns nothing useful. So it trains on
// episodes: some links are hidden, and it must find them from the rest.
namespace hgcn::fusion {

/// The order in which a study's links were found.
class Timeline {
 public:
  explicit Timeline(const Study& study);

  /// Whether most links have a date, and the dates tell some new links from most old ones.
  bool usable() const;
  /// The date after which about `share` of the dated links come. Where dates are tied, it leaves
  /// some links on each side if it can.
  double cut(double share) const;

 private:
  std::vector<double> dates_;
  std::size_t links_;
};

struct Episode {
  std::vector<Pair> hidden;
  /// The side on which `nodes` lose all their links; none if single links are hidden.
  std::optional<Side> new_side;
  std::vector<Index> nodes;
};

/// Up to `count` episodes that each hide one in `parts` of the links, going through all in turn.
std::vector<Episode> hide_links(const Study& study, int parts, int count, Random random);
/// The same for the linked nodes on `side`.
std::vector<Episode> hide_nodes(const Study& study, Side side, int parts, int count, Random random);
/// Hides about `share` of the links, the newest.
Episode hide_newest(const Study& study, double share);

/// The episodes on which to learn to find hidden links, the newest if `by_date` and dates allow,
/// and to place new nodes. Each hides something, and there are fewer on large studies.
std::vector<Episode> link_episodes(const Study& study, bool by_date, Random random);
std::vector<Episode> node_episodes(const Study& study, Side side, Random random);

/// Hidden links, then pairs that are unknown in the whole study.
struct Sample {
  std::vector<Pair> pairs;
  std::int64_t links = 0;
  /// What the sampling adds to each pair's log-odds of being a link, up to a constant.
  std::vector<float> offsets;
};

/// Draws unknown pairs mostly among well-linked nodes, where they are hard to tell from links, and
/// never from a node that has no link in `study`.
Sample draw_sample(const Study& study, const Study& visible, const Episode& episode, Random random);

}  // namespace hgcn::fusion
