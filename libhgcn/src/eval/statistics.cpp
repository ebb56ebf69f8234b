#include "eval/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace hgcn {
namespace {

constexpr double kConfidence = 0.95;
constexpr int kBisections = 60;

int count_known(const std::vector<double>& values) {
  return static_cast<int>(std::ranges::count_if(values, [](double x) { return !std::isnan(x); }));
}

/// The chance that |t| is below `sqrt(freedom) tan(angle)`, by the finite series that whole degrees
/// of freedom allow.
double central_mass(double angle, int freedom) {
  const double cosine = std::cos(angle);
  const bool odd = freedom % 2 == 1;
  double sum = 0;
  double term = odd ? cosine : 1;
  for (int power = odd ? 1 : 0; power <= freedom - 2; power += 2) {
    sum += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  return odd ? (angle + std::sin(angle) * sum) * 2 / std::numbers::pi : std::sin(angle) * sum;
}

std::optional<Interval> t_interval(double mean, double standard_error, int count) {
  if (count < 2) {
    return std::nullopt;
  }
  const double margin = student_t(count - 1) * standard_error;
  return Interval{mean - margin, mean + margin};
}

}  // namespace

Estimate estimate(std::vector<double> folds) {
  const int count = count_known(folds);
  double sum = 0;
  for (const double value : folds) {
    sum += std::isnan(value) ? 0 : value;
  }
  const double mean = sum / count;
  double squares = 0;
  for (const double value : folds) {
    squares += std::isnan(value) ? 0 : (value - mean) * (value - mean);
  }
  return {mean, count > 1 ? std::sqrt(squares / (count - 1)) : 0, std::move(folds)};
}

double student_t(int degrees_of_freedom) {
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int step = 0; step < kBisections; ++step) {
    const double middle = (low + high) / 2;
    (central_mass(middle, degrees_of_freedom) < kConfidence ? low : high) = middle;
  }
  return std::sqrt(degrees_of_freedom) * std::tan(low);
}

std::optional<Interval> corrected_interval(const Estimate& differences, double test_to_training) {
  const int count = count_known(differences.folds);
  return t_interval(differences.mean, differences.sd * std::sqrt(1.0 / count + test_to_training),
                    count);
}

std::optional<Interval> jackknife_interval(double mean, const Estimate& left_out) {
  const int count = count_known(left_out.folds);
  return t_interval(mean, left_out.sd * (count - 1) / std::sqrt(count), count);
}

}  // namespace hgcn
