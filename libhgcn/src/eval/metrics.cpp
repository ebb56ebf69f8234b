#include "hgcn/eval/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <numeric>

#include <fmt/format.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/parallel.hpp"

namespace hgcn {
namespace {

/// The positives that share one score: a threshold of the curves.
struct Level {
  std::int64_t positives_above = 0;
  std::int64_t positives = 0;
  std::int64_t negatives_above = 0;
  std::int64_t negatives = 0;

  std::int64_t true_positives() const { return positives_above + positives; }
  std::int64_t false_positives() const { return negatives_above + negatives; }
  double precision() const {
    return static_cast<double>(true_positives()) / (true_positives() + false_positives());
  }
};

/// Calls `visit(begin, end)` for each run of equal scores; `score(i)` is the i-th highest.
template <class Score, class Visit>
void for_each_level(std::int64_t size, const Score& score, const Visit& visit) {
  for (std::int64_t begin = 0, end = 0; begin < size; begin = end) {
    while (end < size && score(end) == score(begin)) {
      ++end;
    }
    visit(begin, end);
  }
}

std::vector<Level> levels_of(const std::vector<Placement>& sorted) {
  std::vector<Level> levels;
  for_each_level(
      std::ssize(sorted), [&](std::int64_t i) { return sorted[i].score; },
      [&](std::int64_t begin, std::int64_t end) {
        levels.push_back({begin, end - begin, sorted[begin].above, sorted[begin].tied});
      });
  return levels;
}

class AreaSums {
 public:
  void add(const Level& level) {
    outranked_ += level.positives * (level.negatives_above + 0.5 * level.negatives);
    precision_ += level.positives * level.precision();
  }
  Areas areas(double positives, double negatives) const {
    return {1 - outranked_ / (positives * negatives), precision_ / positives};
  }

 private:
  double outranked_ = 0;
  double precision_ = 0;
};

/// Places scores, which must not rise from call to call, among sorted negatives.
template <class Score>
class Cursor {
 public:
  explicit Cursor(std::span<const Score> sorted) : sorted_(sorted) {}

  Placement place(Score score) {
    while (above_ < std::ssize(sorted_) && sorted_[above_] > score) {
      ++above_;
    }
    reached_ = std::max(reached_, above_);
    while (reached_ < std::ssize(sorted_) && sorted_[reached_] == score) {
      ++reached_;
    }
    return {score, above_, reached_ - above_};
  }

 private:
  std::span<const Score> sorted_;
  std::int64_t above_ = 0;
  std::int64_t reached_ = 0;
};

/// Copies the positives to the front of `out` and the negatives to its back, without a branch to
/// mispredict. Returns the number of positives.
template <class Score>
std::int64_t separate(std::span<const Score> scores, std::span<const std::uint8_t> labels,
                      Score* out) {
  std::int64_t front = 0;
  std::int64_t back = std::ssize(scores) - 1;
  bool any_nan = false;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const std::int64_t positive = labels[i] != 0 ? 1 : 0;
    out[front] = out[back] = scores[i];
    front += positive;
    back -= 1 - positive;
    any_nan |= std::isnan(scores[i]);
  }
  if (any_nan) {
    throw InputError("a score is NaN, which has no rank");
  }
  return front;
}

template <class Score>
Areas areas_of(std::span<const Score> scores, std::span<const std::uint8_t> labels) {
  if (scores.size() != labels.size()) {
    throw InputError(fmt::format("got {} scores but {} labels", scores.size(), labels.size()));
  }
  const auto buffer = std::make_unique_for_overwrite<Score[]>(scores.size());
  const std::span<Score> all(buffer.get(), scores.size());
  const auto positives = all.first(separate(scores, labels, all.data()));
  const auto negatives = all.subspan(positives.size());
  if (positives.empty() || negatives.empty()) {
    throw InputError("AUROC and AUPRC need at least one positive and one negative label");
  }
  parallel_for(2, [&](std::int64_t part) { sort_scores(part == 0 ? positives : negatives); });

  AreaSums sums;
  Cursor<Score> cursor(negatives);
  for_each_level(
      std::ssize(positives), [&](std::int64_t i) { return positives[i]; },
      [&](std::int64_t begin, std::int64_t end) {
        const Placement placement = cursor.place(positives[begin]);
        sums.add({begin, end - begin, placement.above, placement.tied});
      });
  return sums.areas(positives.size(), negatives.size());
}

std::vector<Placement> unplaced(std::span<const float> scores) {
  std::vector<Placement> placements(scores.size());
  std::ranges::transform(scores, placements.begin(), [](float score) { return Placement{score}; });
  return placements;
}

}  // namespace

Areas areas(std::span<const float> scores, std::span<const std::uint8_t> labels) {
  return areas_of(scores, labels);
}

Areas areas(std::span<const double> scores, std::span<const std::uint8_t> labels) {
  return areas_of(scores, labels);
}

Ranking::Ranking(std::span<const float> positives) : Ranking(unplaced(positives), 0) {}

Ranking::Ranking(std::vector<Placement> placements, std::int64_t negatives)
    : placements_(std::move(placements)), negatives_(negatives) {
  std::ranges::sort(placements_, std::greater(), &Placement::score);
}

void Ranking::add_negatives(std::span<const float> sorted) {
  Cursor<float> cursor(sorted);
  for (Placement& placement : placements_) {
    const Placement in_block = cursor.place(static_cast<float>(placement.score));
    placement.above += in_block.above;
    placement.tied += in_block.tied;
  }
  negatives_ += std::ssize(sorted);
}

const Placement& Ranking::placement(double score) const {
  const auto found =
      std::ranges::lower_bound(placements_, score, std::greater(), &Placement::score);
  if (found == placements_.end() || found->score != score) {
    throw Error(fmt::format("no positive has the score {}", score));
  }
  return *found;
}

Areas Ranking::areas() const {
  AreaSums sums;
  for (const Level& level : levels_of(placements_)) {
    sums.add(level);
  }
  return sums.areas(positives(), negatives_);
}

// The expectations over the orders of tied items follow from each place in a tie being equally
// likely to hold a positive.
TopMetrics Ranking::top(int k) const {
  double hits = 0;
  double precisions = 0;
  for (const Level& level : levels_of(placements_)) {
    const std::int64_t start = level.positives_above + level.negatives_above;
    const std::int64_t size = level.positives + level.negatives;
    const double chance = static_cast<double>(level.positives) / size;
    const double chance_of_another = size == 1 ? 0 : (level.positives - 1.0) / (size - 1);
    for (std::int64_t place = 0; place < size && start + place < k; ++place) {
      hits += chance;
      precisions +=
          chance * (level.positives_above + 1 + place * chance_of_another) / (start + place + 1);
    }
  }
  return {hits / k, hits / positives(), precisions / std::min<std::int64_t>(k, positives())};
}

double Ranking::reciprocal_rank() const {
  const Level first = levels_of(placements_).front();
  double expected = 0;
  double none_yet = 1;
  for (std::int64_t place = 0; place <= first.negatives; ++place) {
    const double chance =
        static_cast<double>(first.positives) / (first.positives + first.negatives - place);
    expected += none_yet * chance / (first.negatives_above + place + 1);
    none_yet *= 1 - chance;
  }
  return expected;
}

std::vector<double> Ranking::roc(std::span<const double> false_positive_rates) const {
  const std::vector<Level> levels = levels_of(placements_);
  std::vector<double> rates;
  for (const double rate : false_positive_rates) {
    const double allowed = rate * negatives_;
    double found = 0;
    for (const Level& level : levels) {
      if (allowed >= level.false_positives()) {
        found += level.positives;
      } else if (allowed > level.negatives_above) {
        found += level.positives * (allowed - level.negatives_above) / level.negatives;
      }
    }
    rates.push_back(found / positives());
  }
  return rates;
}

std::vector<double> Ranking::precision(std::span<const double> recalls) const {
  const std::vector<Level> levels = levels_of(placements_);
  std::vector<double> precisions;
  auto level = levels.begin();
  for (const double recall : recalls) {
    while (level + 1 != levels.end() &&
           static_cast<double>(level->true_positives()) / positives() < recall) {
      ++level;
    }
    precisions.push_back(level->precision());
  }
  return precisions;
}

void score_by_rank(std::vector<Placement>& placements) {
  const auto rank = [&](std::size_t i) {
    return std::pair(placements[i].above + placements[i].tied, placements[i].above);
  };
  std::vector<std::size_t> order(placements.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, rank);
  double score = 0;
  for (std::size_t i = 0; i < order.size(); ++i) {
    // Positives share a threshold only if they tie with the same negatives.
    const bool tie = i > 0 && placements[order[i]].tied > 0 && rank(order[i]) == rank(order[i - 1]);
    score -= tie ? 0 : 1;
    placements[order[i]].score = score;
  }
}

}  // namespace hgcn
