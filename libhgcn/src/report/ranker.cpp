#include "hgcn/report/ranker.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <ranges>

#include <ATen/core/grad_mode.h>
#include <ATen/ops/arange.h>

#include "hgcn/core/parallel.hpp"
#include "hgcn/eval/metrics.hpp"
#include "report/support.hpp"

namespace hgcn {

/// The order of one side's nodes by their number of links.
struct PopularityOrder {
  PopularityOrder(const Study& study, Side side)
      : nodes(by_popularity(study, side)), position(nodes.size()), ahead(nodes.size()) {
    const Adjacency& partners = study.partners(side);
    for (Index place = 0; place < std::ssize(nodes); ++place) {
      const Index node = nodes[place];
      const bool tied = place > 0 && partners.degree(node) == partners.degree(nodes[place - 1]);
      position[node] = place;
      ahead[node] = tied ? ahead[nodes[place - 1]] : place;
    }
  }

  std::vector<Index> nodes;
  /// For each node, its place in `nodes`, and how many have more links.
  std::vector<Index> position;
  std::vector<Index> ahead;
};

namespace {

constexpr std::int64_t kQueriesPerPiece = 8;

constexpr unsigned kPositionBits = 29;
constexpr std::uint64_t kLastPosition = (1U << kPositionBits) - 1;

/// A number that is larger for a better candidate: by score, and then by popularity. Both are
/// packed into the bits of one positive double, which the vectorised sort takes.
double key_of(float score, Index popularity_position) {
  constexpr std::uint32_t kSign = 1U << 31U;
  constexpr std::uint64_t kNormalExponent = std::uint64_t{1} << (32 + kPositionBits);
  // Adding zero turns -0 into 0.
  const auto bits = std::bit_cast<std::uint32_t>(score + 0.0F);
  const std::uint64_t ascending = (bits & kSign) != 0 ? ~bits : bits | kSign;
  return std::bit_cast<double>(kNormalExponent | ascending << kPositionBits |
                               (kLastPosition - popularity_position));
}

Index popularity_position_in(double key) {
  return static_cast<Index>(~std::bit_cast<std::uint64_t>(key) & kLastPosition);
}

/// The rank that `value` has, or would have, in a list sorted from the largest down.
template <class Value>
Index rank_in(const std::vector<Value>& sorted, Value value) {
  const auto first_not_above = std::ranges::lower_bound(sorted, value, std::greater());
  return static_cast<Index>(first_not_above - sorted.begin() + 1);
}

/// The scores of some query nodes on the CPU: [queries, candidates], and for an ensemble
/// [members, queries, candidates].
struct Block {
  at::Tensor scores;
  at::Tensor members;
};

/// The ranking of one query node: row `row` of a block, less the sorted partners in `excluded`.
class QueryRanking {
 public:
  QueryRanking(const Block& block, std::int64_t row, const PopularityOrder& popularity,
               std::span<const Index> excluded)
      : block_(block), row_(row), popularity_(popularity), excluded_(excluded) {
    scores_ = block.scores.const_data_ptr<float>() + row * size();
    keys_.resize(size());
    std::transform(scores_, scores_ + size(), popularity.position.begin(), keys_.begin(), key_of);
    for (const Index partner : std::views::reverse(excluded)) {
      keys_[partner] = keys_.back();
      keys_.pop_back();
      excluded_ahead_.push_back(popularity.ahead[partner]);
    }
    sort_scores(keys_);
    std::ranges::sort(excluded_ahead_);
  }

  /// Fills `best` with the best candidates of `query`, which is on `side`.
  void top(Side side, Index query, std::span<RankedPair> best) const {
    for (Index place = 0; place < std::ssize(best); ++place) {
      const Index partner = popularity_.nodes[popularity_position_in(keys_[place])];
      best[place] = candidate(side, query, partner, place + 1);
    }
    widen_ranges(side, best);
  }

  /// Completes `listed`, of which only the pairs are set.
  void place(Side side, std::span<RankedPair> listed) const {
    for (RankedPair& entry : listed) {
      const Index partner = end_of(entry.pair, other(side));
      const double key = key_of(scores_[partner], popularity_.position[partner]);
      entry = candidate(side, end_of(entry.pair, side), partner, rank_in(keys_, key));
    }
    widen_ranges(side, listed);
  }

 private:
  std::int64_t size() const { return std::ssize(popularity_.nodes); }

  RankedPair candidate(Side side, Index query, Index partner, Index rank) const {
    const Index ahead = popularity_.ahead[partner];
    const auto left_out =
        std::ranges::lower_bound(excluded_ahead_, ahead) - excluded_ahead_.begin();
    return {.pair = pair_of(side, query, partner),
            .score = scores_[partner],
            .rank = rank,
            .popularity_rank = static_cast<Index>(ahead - left_out + 1),
            .best_rank = rank,
            .worst_rank = rank};
  }

  void widen_ranges(Side side, std::span<RankedPair> listed) const {
    const std::int64_t members = block_.members.defined() ? block_.members.size(0) : 0;
    for (std::int64_t member = 0; member < members && !listed.empty(); ++member) {
      const float* first = block_.members.const_data_ptr<float>() +
                           (member * block_.members.size(1) + row_) * size();
      const auto own = [&](const RankedPair& entry) {
        return first[end_of(entry.pair, other(side))];
      };
      const float lowest = std::ranges::min(listed | std::views::transform(own));
      std::vector<float> rivals;
      for (Index partner = 0; partner < size(); ++partner) {
        if (first[partner] > lowest && !std::ranges::binary_search(excluded_, partner)) {
          rivals.push_back(first[partner]);
        }
      }
      sort_scores(rivals);
      for (RankedPair& entry : listed) {
        const Index rank = rank_in(rivals, own(entry));
        entry.best_rank = std::min(entry.best_rank, rank);
        entry.worst_rank = std::max(entry.worst_rank, rank);
      }
    }
  }

  const Block& block_;
  std::int64_t row_;
  const PopularityOrder& popularity_;
  std::span<const Index> excluded_;
  const float* scores_ = nullptr;
  std::vector<double> keys_;
  std::vector<Index> excluded_ahead_;
};

std::int64_t at_most(int count, std::int64_t available) {
  return count == 0 ? available : std::min<std::int64_t>(count, available);
}

}  // namespace

struct Ranker::Parts {
  const Model& model;
  RankOptions options;
  PopularityOrder popularity;
  Support support;
  bool has_ranges;

  std::span<const Index> excluded(Index query) const {
    return options.known ? std::span<const Index>() : model.study().partners(options.side)[query];
  }

  Block score(const at::Tensor& queries) const {
    if (!has_ranges) {
      return {.scores = model.score_nodes(options.side, queries).cpu().contiguous()};
    }
    const at::Tensor partners = at::arange(std::ssize(popularity.nodes));
    const at::Tensor members = options.side == Side::Rows
                                   ? *model.score_members(queries, partners)
                                   : model.score_members(partners, queries)->mT();
    return {members.mean(0).cpu().contiguous(), members.cpu().contiguous()};
  }

  /// Scores `queries` and runs `work(position, ranking)` for each, in parallel.
  template <class Work>
  void for_each_ranking(std::span<const Index> queries, const Work& work) const {
    const at::NoGradGuard no_gradients;
    const Block block = score(to_tensor(queries));
    parallel_blocks(std::ssize(queries), kQueriesPerPiece, [&](auto begin, auto end) {
      for (std::int64_t row = begin; row < end; ++row) {
        work(row, QueryRanking(block, row, popularity, excluded(queries[row])));
      }
    });
  }
};

Ranker::Ranker(const Model& model, const RankOptions& options)
    : parts_(new Parts{
          model, options, PopularityOrder(model.study(), other(options.side)),
          Support(model, options.details),
          options.details && model.score_members(at::arange(1), at::arange(1)).has_value()}) {}

Ranker::~Ranker() = default;

std::int64_t Ranker::block_size() const {
  return nodes_per_block(2 * std::ssize(parts_->popularity.nodes));
}

bool Ranker::has_ranges() const {
  return parts_->has_ranges;
}

const std::vector<std::string>& Ranker::supports() const {
  return parts_->support.labels();
}

std::vector<RankedPair> Ranker::top(std::span<const Index> queries, int count) const {
  std::vector<std::int64_t> starts = {0};
  for (const Index query : queries) {
    const auto available = parts_->popularity.nodes.size() - parts_->excluded(query).size();
    starts.push_back(starts.back() + at_most(count, static_cast<std::int64_t>(available)));
  }
  std::vector<RankedPair> found(starts.back());
  parts_->for_each_ranking(queries, [&](std::int64_t row, const QueryRanking& ranking) {
    ranking.top(parts_->options.side, queries[row],
                std::span(found).subspan(starts[row], starts[row + 1] - starts[row]));
  });
  parts_->support.mark(found);
  return found;
}

std::vector<RankedPair> Ranker::top_of_new(const Study& extended, int count) const {
  const at::NoGradGuard no_gradients;
  const Side side = parts_->options.side;
  const Block block{.scores = parts_->model.score_new(extended, side).cpu().contiguous()};
  std::vector<RankedPair> found(at_most(count, std::ssize(parts_->popularity.nodes)));
  QueryRanking(block, 0, parts_->popularity, {}).top(side, extended.nodes(side).size() - 1, found);
  parts_->support.mark_new(extended, side, block.scores, found);
  return found;
}

std::vector<RankedPair> Ranker::place(std::span<const Pair> pairs) const {
  const Side side = parts_->options.side;
  std::map<Index, std::vector<std::size_t>> positions;
  for (std::size_t position = 0; position < pairs.size(); ++position) {
    positions[end_of(pairs[position], side)].push_back(position);
  }
  const auto keys = std::views::keys(positions);
  const std::vector<Index> queries(keys.begin(), keys.end());
  std::vector<RankedPair> placed(pairs.size());
  parts_->for_each_ranking(queries, [&](std::int64_t row, const QueryRanking& ranking) {
    const std::vector<std::size_t>& own = positions.at(queries[row]);
    std::vector<RankedPair> listed(own.size());
    std::ranges::transform(own, listed.begin(), [&](auto at) { return RankedPair{pairs[at]}; });
    ranking.place(side, listed);
    for (std::size_t i = 0; i < own.size(); ++i) {
      placed[own[i]] = listed[i];
    }
  });
  parts_->support.mark(placed);
  return placed;
}

std::vector<Index> by_popularity(const Study& study, Side side) {
  std::vector<Index> nodes(study.nodes(side).size());
  std::iota(nodes.begin(), nodes.end(), 0);
  std::ranges::stable_sort(nodes, std::greater(),
                           [&](Index node) { return study.partners(side).degree(node); });
  return nodes;
}

}  // namespace hgcn
