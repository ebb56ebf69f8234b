#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include <gtest/gtest.h>

#include "hgcn/ops/tensors.hpp"

// Linear algebra in plain loops, for references that share no code with the library.
namespace hgcn::testing {

struct Matrix {
  int rows = 0;
  int columns = 0;
  std::vector<double> values;

  Matrix(int height, int width, const std::function<double(int, int)>& entry)
      : rows(height), columns(width) {
    for (int cell = 0; cell < rows * columns; ++cell) {
      values.push_back(entry(cell / columns, cell % columns));
    }
  }
  explicit Matrix(const at::Tensor& tensor)
      : rows(static_cast<int>(tensor.size(0))), columns(static_cast<int>(tensor.size(1))) {
    const std::vector<float> floats = to_floats(tensor);
    values.assign(floats.begin(), floats.end());
  }

  double& operator()(int row, int column) { return values[row * columns + column]; }
  double operator()(int row, int column) const { return values[row * columns + column]; }
  Matrix map(const std::function<double(int, int)>& entry) const { return {rows, columns, entry}; }
  Matrix t() const {
    return {columns, rows, [&](int i, int j) { return (*this)(j, i); }};
  }
  double row_sum(int row) const {
    return std::accumulate(&values[row * columns], &values[row * columns] + columns, 0.0);
  }
};

inline Matrix identity(int size) {
  return {size, size, [](int i, int j) { return i == j ? 1 : 0; }};
}
inline Matrix operator+(const Matrix& left, const Matrix& right) {
  return left.map([&](int i, int j) { return left(i, j) + right(i, j); });
}
inline Matrix operator*(double factor, const Matrix& matrix) {
  return matrix.map([&](int i, int j) { return factor * matrix(i, j); });
}
inline Matrix operator*(const Matrix& left, const Matrix& right) {
  return {left.rows, right.columns, [&](int i, int j) {
            double sum = 0;
            for (int k = 0; k < left.columns; ++k) {
              sum += left(i, k) * right(k, j);
            }
            return sum;
          }};
}

/// Gauss-Jordan elimination, for a matrix that needs no pivoting.
inline Matrix inverse(Matrix matrix) {
  Matrix result = identity(matrix.rows);
  for (int pivot = 0; pivot < matrix.rows; ++pivot) {
    const Matrix before = matrix;
    for (Matrix* part : {&matrix, &result}) {
      *part = part->map([&](int i, int j) {
        const double scaled = (*part)(pivot, j) / before(pivot, pivot);
        return i == pivot ? scaled : (*part)(i, j) - before(i, pivot) * scaled;
      });
    }
  }
  return result;
}

struct Eigensystem {
  /// Largest first, with one column of `vectors` each.
  std::vector<double> values;
  Matrix vectors;
};

/// Jacobi's method, for a symmetric matrix.
inline Eigensystem eigensystem(Matrix matrix) {
  constexpr int kSweeps = 12;
  const int size = matrix.rows;
  Matrix vectors = identity(size);
  for (int step = 0; step < kSweeps * size * size; ++step) {
    const int p = step / size % size;
    const int q = step % size;
    if (p >= q || std::abs(matrix(p, q)) < 1e-15) {
      continue;
    }
    const double angle = std::atan(2 * matrix(p, q) / (matrix(q, q) - matrix(p, p))) / 2;
    const auto rotate = [&](double& first, double& second) {
      first = std::cos(angle) * first -
              std::sin(angle) *
                  std::exchange(second, std::sin(angle) * first + std::cos(angle) * second);
    };
    for (int k = 0; k < size; ++k) {
      rotate(matrix(k, p), matrix(k, q));
      rotate(vectors(k, p), vectors(k, q));
    }
    for (int k = 0; k < size; ++k) {
      rotate(matrix(p, k), matrix(q, k));
    }
  }
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](int i) { return matrix(i, i); });
  std::vector<double> values(size);
  std::ranges::transform(order, values.begin(), [&](int i) { return matrix(i, i); });
  return {values, vectors.map([&](int i, int j) { return vectors(i, order[j]); })};
}

/// Whether no entry differs by more than `tolerance` times the largest expected one.
inline ::testing::AssertionResult agrees(const at::Tensor& tensor, const Matrix& expected,
                                         double tolerance = 1e-5) {
  const Matrix actual(tensor);
  if (actual.rows != expected.rows || actual.columns != expected.columns) {
    return ::testing::AssertionFailure() << "the shape is " << tensor.sizes();
  }
  const auto [low, high] = std::ranges::minmax(expected.values);
  for (std::size_t cell = 0; cell < expected.values.size(); ++cell) {
    if (!(std::abs(actual.values[cell] - expected.values[cell]) <=
          tolerance * std::max(-low, high))) {
      return ::testing::AssertionFailure() << "entry " << cell << " is " << actual.values[cell]
                                           << ", not " << expected.values[cell];
    }
  }
  return ::testing::AssertionSuccess();
}

}  // namespace hgcn::testing
