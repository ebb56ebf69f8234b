#pragma once

#include <cstdint>
#include <span>
#include <vector>

// Exact ranking metrics, equal to scikit-learn's with ties included. Nothing here needs Torch.
namespace hgcn {

struct Areas {
  /// The chance that a positive outranks a negative; a tie counts a half.
  double auroc = 0;
  /// Average precision, with one threshold for each distinct score.
  double auprc = 0;
};

/// AUROC and AUPRC of `scores`, where a label other than 0 marks a positive. Throws `InputError` if
/// the lengths differ, a score is NaN, or either class is empty.
Areas areas(std::span<const float> scores, std::span<const std::uint8_t> labels);
Areas areas(std::span<const double> scores, std::span<const std::uint8_t> labels);

/// Where one positive stands among the negatives.
struct Placement {
  double score = 0;
  /// How many negatives score higher, and how many the same.
  std::int64_t above = 0;
  std::int64_t tied = 0;
};

/// The head of a ranked list. Ties are broken at random, and each figure is its expected value.
struct TopMetrics {
  /// Positives in the top k, over k.
  double precision = 0;
  /// Positives in the top k, over all positives.
  double recall = 0;
  /// The sum of the precisions at those positives, over the smaller of k and all positives.
  double average_precision = 0;
};

/// Positives ranked against negatives that are only counted, so that any number can stream past.
class Ranking {
 public:
  /// Positives that have met no negative yet. No score may be NaN.
  explicit Ranking(std::span<const float> positives);
  /// Positives that have met `negatives`, in any order.
  Ranking(std::vector<Placement> placements, std::int64_t negatives);

  /// Counts a block of negatives, which `sort_scores` has put in order.
  void add_negatives(std::span<const float> sorted);

  std::int64_t positives() const { return static_cast<std::int64_t>(placements_.size()); }
  std::int64_t negatives() const { return negatives_; }
  /// The placement of the positive that has this score.
  const Placement& placement(double score) const;

  /// All that follow need a positive and a negative.
  Areas areas() const;
  TopMetrics top(int k) const;
  /// The expected reciprocal of the first positive's rank.
  double reciprocal_rank() const;
  /// The true positive rate at each of these ascending false positive rates.
  std::vector<double> roc(std::span<const double> false_positive_rates) const;
  /// The precision at the first threshold that reaches each of these ascending recalls.
  std::vector<double> precision(std::span<const double> recalls) const;

 private:
  /// Highest score first.
  std::vector<Placement> placements_;
  std::int64_t negatives_ = 0;
};

/// Sorts scores, highest first, with the CPU's widest vectors. None may be NaN.
void sort_scores(std::span<float> scores);
void sort_scores(std::span<double> scores);

/// Makes placements from different fits comparable. The fits' scores have no common scale, so each
/// is replaced by one that orders the positives by their rank among the negatives.
void score_by_rank(std::vector<Placement>& placements);

}  // namespace hgcn
