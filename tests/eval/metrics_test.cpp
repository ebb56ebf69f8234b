#include "hgcn/eval/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <gmock/gmock.h>

#include "hgcn/core/random.hpp"
#include "support/errors.hpp"

namespace hgcn {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::message_of;

using Scores = std::vector<float>;
using Labels = std::vector<std::uint8_t>;

/// By the definitions: every positive against every negative, and every threshold in turn.
Areas plain_areas(const Scores& positives, const Scores& negatives) {
  const auto at_least = [](const Scores& scores, float threshold) -> double {
    return std::ranges::count_if(scores, [&](float score) { return score >= threshold; });
  };
  Areas areas;
  for (const float positive : positives) {
    for (const float negative : negatives) {
      areas.auroc += (positive > negative ? 1 : 0) + (positive == negative ? 0.5 : 0);
    }
    const double found = at_least(positives, positive);
    areas.auprc += found / (found + at_least(negatives, positive));
  }
  return {areas.auroc / positives.size() / negatives.size(), areas.auprc / positives.size()};
}

Scores draw(Random& random, int count, int distinct) {
  Scores scores(count);
  std::ranges::generate(scores, [&] { return random.below(distinct) - 2.0F; });
  return scores;
}

Ranking ranking_of(const Scores& positives, Scores negatives) {
  Ranking ranking(positives);
  sort_scores(negatives);
  ranking.add_negatives(negatives);
  return ranking;
}

TEST(Areas, EqualTheirDefinitionsWithAndWithoutTies) {
  Random random(1);
  for (const int distinct : {1, 2, 7, 100, 1000000}) {
    for (const int count : {1, 3, 200}) {
      const Scores positives = draw(random, count, distinct);
      const Scores negatives = draw(random, 1 + random.below(700), distinct);
      std::vector<std::size_t> order(positives.size() + negatives.size());
      std::iota(order.begin(), order.end(), 0);
      random.shuffle(order);
      Scores scores;
      Labels labels;
      for (const std::size_t i : order) {
        labels.push_back(i < positives.size() ? 1 : 0);
        scores.push_back(i < positives.size() ? positives[i] : negatives[i - positives.size()]);
      }
      const Areas expected = plain_areas(positives, negatives);
      const std::vector<double> doubles(scores.begin(), scores.end());
      for (const Areas& actual : {areas(scores, labels), areas(doubles, labels),
                                  ranking_of(positives, negatives).areas()}) {
        EXPECT_NEAR(actual.auroc, expected.auroc, 1e-12);
        EXPECT_NEAR(actual.auprc, expected.auprc, 1e-12);
      }
    }
  }
}

TEST(Areas, KeepDoublePrecisionAndTieSignedZeros) {
  EXPECT_EQ(areas(std::vector{1 + 1e-12, 1.0}, Labels{1, 0}).auroc, 1);
  EXPECT_EQ(areas(Scores{0.0F, -0.0F}, Labels{1, 0}).auroc, 0.5);
  EXPECT_EQ(areas(Scores{INFINITY, 0, -INFINITY}, Labels{1, 0, 0}).auroc, 1);
}

TEST(Areas, RefuseWhatHasNoAnswer) {
  EXPECT_THAT(message_of([] { areas(Scores{1, NAN}, Labels{1, 0}); }), HasSubstr("NaN"));
  EXPECT_THAT(message_of([] { areas(Scores{1, 2}, Labels{1, 1}); }), HasSubstr("one negative"));
  EXPECT_THAT(message_of([] { areas(Scores{}, Labels{}); }), HasSubstr("one positive"));
  EXPECT_THAT(message_of([] { areas(Scores{1}, Labels{1, 0}); }), HasSubstr("2 labels"));
}

TEST(Ranking, GivesTheSameWhateverTheBlocks) {
  Random random(2);
  const Scores positives = draw(random, 50, 30);
  Scores all;
  Ranking streamed(positives);
  for (const int size : {0, 1, 17, 400}) {
    Scores block = draw(random, size, 30);
    all.insert(all.end(), block.begin(), block.end());
    sort_scores(block);
    streamed.add_negatives(block);
  }
  EXPECT_EQ(streamed.areas().auroc, ranking_of(positives, all).areas().auroc);
  EXPECT_EQ(streamed.areas().auprc, ranking_of(positives, all).areas().auprc);
}

TEST(Ranking, TopMetricsAreTheMeanOverEveryOrderOfTies) {
  Random random(3);
  constexpr int kPositives = 3;
  for (int trial = 0; trial < 12; ++trial) {
    const Scores scores = draw(random, 6, 1 + trial % 4);
    const int k = 1 + trial % 7;
    std::vector<int> order = {0, 1, 2, 3, 4, 5};
    double orders = 0;
    double hits = 0;
    double precisions = 0;
    double reciprocals = 0;
    do {
      if (!std::ranges::is_sorted(order, std::greater(), [&](int i) { return scores[i]; })) {
        continue;
      }
      ++orders;
      for (int rank = 1, found = 0; rank <= 6; ++rank) {
        if (order[rank - 1] < kPositives) {
          reciprocals += ++found == 1 ? 1.0 / rank : 0;
          hits += rank <= k ? 1 : 0;
          precisions += rank <= k ? static_cast<double>(found) / rank : 0;
        }
      }
    } while (std::ranges::next_permutation(order).found);

    const Ranking ranking = ranking_of({scores.begin(), scores.begin() + kPositives},
                                       {scores.begin() + kPositives, scores.end()});
    EXPECT_NEAR(ranking.top(k).precision, hits / orders / k, 1e-12);
    EXPECT_NEAR(ranking.top(k).recall, hits / orders / kPositives, 1e-12);
    EXPECT_NEAR(ranking.top(k).average_precision, precisions / orders / std::min(k, kPositives),
                1e-12);
    EXPECT_NEAR(ranking.reciprocal_rank(), reciprocals / orders, 1e-12);
  }
}

TEST(Ranking, CurvesFollowTheThresholdsAndCrossTiesDiagonally) {
  const Ranking ranking = ranking_of({9, 5}, {7, 5, 5, 1});
  EXPECT_THAT(ranking.roc(std::vector{0.0, 0.25, 0.5, 0.75, 1.0}),
              ElementsAre(0.5, 0.5, 0.75, 1, 1));
  EXPECT_THAT(ranking.precision(std::vector{0.1, 0.5, 0.51, 1.0}),
              ElementsAre(1, 1, DoubleEq(0.4), DoubleEq(0.4)));
}

TEST(Ranking, PoolingFitsOfAnyScaleEqualsOneFit) {
  Random random(4);
  const Scores negatives = draw(random, 300, 40);
  const Scores positives(negatives.begin(), negatives.begin() + 25);
  std::vector<Placement> pooled;
  for (const float positive : positives) {
    pooled.push_back(ranking_of({positive}, negatives).placement(positive));
    pooled.back().score = random.normal();
  }
  score_by_rank(pooled);
  const Areas expected = plain_areas(positives, negatives);
  EXPECT_NEAR(Ranking(pooled, 300).areas().auroc, expected.auroc, 1e-12);
  EXPECT_NEAR(Ranking(pooled, 300).areas().auprc, expected.auprc, 1e-12);
}

}  // namespace
}  // namespace hgcn
