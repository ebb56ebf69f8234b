#include "models/fusion/episodes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "hgcn/models/negatives.hpp"

namespace hgcn::fusion {
namespace {

/// The head gains nothing from more hidden links than this, in one episode or in one kind of them.
constexpr std::int64_t kEnoughLinks = 20'000;
/// An episode hides one in this many links or nodes, so that it looks much like the whole study.
constexpr int kParts = 10;

/// Calls `use` on `count` samples of one in `parts` of the items. No item comes again before all
/// have come once.
template <class Item, class Use>
void deal(std::vector<Item> items, int parts, int count, Random random, Use use) {
  for (int turn = 0; turn < count; ++turn) {
    if (turn % parts == 0) {
      random.shuffle(items);
    }
    std::vector<Item> hand;
    for (std::size_t i = turn % parts; i < items.size(); i += parts) {
      hand.push_back(items[i]);
    }
    if (!hand.empty()) {
      use(std::move(hand));
    }
  }
}

int episode_count(const Study& study, double hidden_share, int most) {
  const double needed = std::ceil(kEnoughLinks / (hidden_share * study.links().size()));
  return static_cast<int>(std::min<double>(needed, most));
}

/// Draws nodes with a probability that grows as the square root of their visible degree.
class NodeSampler {
 public:
  NodeSampler(std::vector<Index> nodes, const Adjacency& partners)
      : nodes_(std::move(nodes)), partners_(partners) {
    for (double total = 0; const Index node : nodes_) {
      totals_.push_back(total += weight(node));
    }
  }

  Index draw(Random& random) const {
    const double point = random.uniform() * totals_.back();
    return nodes_[std::ranges::lower_bound(totals_, point) - totals_.begin()];
  }
  /// How much likelier `node` is than under uniform draws.
  double preference(Index node) const { return weight(node) * nodes_.size() / totals_.back(); }

 private:
  double weight(Index node) const { return std::sqrt(partners_.degree(node) + 1.0); }

  std::vector<Index> nodes_;
  const Adjacency& partners_;
  std::vector<double> totals_;
};

}  // namespace

Timeline::Timeline(const Study& study) : dates_(study.dates()), links_(study.links().size()) {
  std::erase_if(dates_, [](double date) { return std::isnan(date); });
  std::ranges::sort(dates_);
}

bool Timeline::usable() const {
  // A handful of new links is too little to learn from.
  constexpr double kOldShare = 0.9;
  return 2 * dates_.size() > links_ && dates_[dates_.size() / 2] < dates_.back() &&
         dates_.front() < dates_[kOldShare * (dates_.size() - 1)];
}

double Timeline::cut(double share) const {
  if (dates_.empty()) {
    return std::numeric_limits<double>::infinity();
  }
  const auto newest = std::ranges::lower_bound(dates_, dates_.back());
  const double latest_cut = newest == dates_.begin() ? *newest : *(newest - 1);
  return std::min(dates_[(1 - share) * (dates_.size() - 1)], latest_cut);
}

std::vector<Episode> hide_links(const Study& study, int parts, int count, Random random) {
  std::vector<Episode> episodes;
  deal(study.links(), parts, count, random,
       [&](std::vector<Pair> links) { episodes.emplace_back().hidden = std::move(links); });
  return episodes;
}

std::vector<Episode> hide_nodes(const Study& study, Side side, int parts, int count,
                                Random random) {
  std::vector<Episode> episodes;
  deal(warm_nodes(study, side), parts, count, random, [&](std::vector<Index> nodes) {
    Episode& episode = episodes.emplace_back(Episode{{}, side, std::move(nodes)});
    for (const Index node : episode.nodes) {
      for (const Index partner : study.partners(side)[node]) {
        episode.hidden.push_back(pair_of(side, node, partner));
      }
    }
  });
  return episodes;
}

Episode hide_newest(const Study& study, double share) {
  const double cut = Timeline(study).cut(share);
  Episode episode;
  for (std::size_t i = 0; i < study.dates().size(); ++i) {
    if (study.dates()[i] > cut) {
      episode.hidden.push_back(study.links()[i]);
    }
  }
  return episode;
}

std::vector<Episode> link_episodes(const Study& study, bool by_date, Random random) {
  constexpr int kDateEpisodes = 8;
  constexpr double kLeastNewShare = 0.05;
  constexpr double kMostNewShare = 0.5;
  if (!by_date || !Timeline(study).usable()) {
    return hide_links(study, kParts, episode_count(study, 1.0 / kParts, 2 * kParts), random);
  }
  std::vector<Episode> episodes(episode_count(study, kMostNewShare / 2, kDateEpisodes));
  for (std::size_t i = 0; i < episodes.size(); ++i) {
    episodes[i] =
        hide_newest(study, std::lerp(kLeastNewShare, kMostNewShare, (i + 0.5) / episodes.size()));
  }
  return episodes;
}

std::vector<Episode> node_episodes(const Study& study, Side side, Random random) {
  return hide_nodes(study, side, kParts, episode_count(study, 2.0 / kParts, kParts), random);
}

Sample draw_sample(const Study& study, const Study& visible, const Episode& episode,
                   Random random) {
  constexpr std::int64_t kDrawsPerLink = 8;
  constexpr std::int64_t kFewestDraws = 256;
  Sample sample{.pairs = episode.hidden, .links = 0, .offsets = {}};
  random.shuffle(sample.pairs);
  sample.links = std::min(std::ssize(sample.pairs), kEnoughLinks / (episode.new_side ? 2 : 1));
  sample.pairs.resize(sample.links);

  const auto sampler = [&](Side side) {
    return NodeSampler(episode.new_side == side ? episode.nodes : warm_nodes(study, side),
                       visible.partners(side));
  };
  const NodeSampler rows = sampler(Side::Rows);
  const NodeSampler columns = sampler(Side::Columns);
  // With a fixed number for each link, the nodes of one episode would be made to look average.
  const double typical_links = episode.new_side ? static_cast<double>(study.links().size()) *
                                                      episode.nodes.size() /
                                                      warm_nodes(study, *episode.new_side).size()
                                                : episode.hidden.size();
  const double expected_links = typical_links * sample.links / episode.hidden.size();
  const auto draws = std::max<std::int64_t>(kFewestDraws, kDrawsPerLink * expected_links);
  for (std::int64_t draw = 0; draw < draws; ++draw) {
    if (const Pair pair{rows.draw(random), columns.draw(random)}; !study.linked(pair)) {
      sample.pairs.push_back(pair);
    }
  }
  for (const Pair pair : sample.pairs) {
    sample.offsets.push_back(std::log(expected_links / draws / rows.preference(pair.row) /
                                      columns.preference(pair.column)));
  }
  return sample;
}

}  // namespace hgcn::fusion
