#pragma once

#include <span>
#include <vector>

#include "hgcn/eval/comparison.hpp"

namespace hgcn {

/// Mean and spread of the values that are not NaN.
Estimate estimate(std::vector<double> folds);

/// The t below which 97.5% of Student's distribution lies.
double student_t(int degrees_of_freedom);

/// Nadeau and Bengio's corrected resampled t. Folds share training links, so their differences are
/// correlated, and the variance of the mean is `(1 / folds + test_to_training) sd^2`.
std::optional<Interval> corrected_interval(const Estimate& differences, double test_to_training);

/// The grouped jackknife, from the statistic with each group left out in turn.
std::optional<Interval> jackknife_interval(double mean, const Estimate& left_out);

}  // namespace hgcn
