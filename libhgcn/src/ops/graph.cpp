#include "hgcn/ops/graph.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <ATen/ops/empty.h>
#include <ATen/ops/linalg_eigvalsh.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/zeros.h>
#include <fmt/format.h>

#include "hgcn/core/error.hpp"
#include "hgcn/ops/tensors.hpp"

namespace hgcn {
namespace {

/// `scale * D^-1/2 (A + loops * I) D^-1/2 + shift * I`, where `D` counts the loops.
struct Normalisation {
  double loops = 0;
  double scale = 1;
  double shift = 0;
};

/// The graph with an entry, of weight 0 if it is new, at every place on the diagonal.
WeightedMatrix with_diagonal(const WeightedMatrix& graph) {
  const Adjacency& pattern = graph.pattern;
  if (pattern.rows() != pattern.columns()) {
    throw Error(
        fmt::format("expected a square graph, got {} x {}", pattern.rows(), pattern.columns()));
  }
  const at::Tensor given = graph.weights.to(at::kCPU, at::kDouble).contiguous();
  const at::Tensor weights = at::empty({pattern.entries() + pattern.rows()}, at::kDouble);
  const auto* source = given.const_data_ptr<double>();
  auto* target = weights.data_ptr<double>();
  std::vector<Pair> entries;
  entries.reserve(weights.numel());
  for (Index row = 0; row < pattern.rows(); ++row) {
    const auto copy_entry = [&](Index column) {
      entries.push_back({row, column});
      *target++ = *source++;
    };
    const auto neighbours = pattern[row];
    const auto diagonal = std::ranges::lower_bound(neighbours, row);
    std::for_each(neighbours.begin(), diagonal, copy_entry);
    if (diagonal == neighbours.end() || *diagonal != row) {
      entries.push_back({row, row});
      *target++ = 0;
    }
    std::for_each(diagonal, neighbours.end(), copy_entry);
  }
  return {Adjacency(entries, pattern.rows(), pattern.rows()),
          weights.slice(0, 0, std::ssize(entries))};
}

SparseMatrix normalise(const WeightedMatrix& given, const Normalisation& form) {
  const WeightedMatrix graph = with_diagonal(given);
  const Adjacency& pattern = graph.pattern;
  auto* weights = graph.weights.data_ptr<double>();
  std::vector<double> inverse_root(pattern.rows());
  for (Index row = 0; row < pattern.rows(); ++row) {
    const double degree = std::accumulate(weights + pattern.offsets()[row],
                                          weights + pattern.offsets()[row + 1], form.loops);
    inverse_root[row] = degree > 0 ? 1 / std::sqrt(degree) : 0;
  }
  for (Index row = 0; row < pattern.rows(); ++row) {
    for (const Index column : pattern[row]) {
      const double diagonal = row == column ? 1 : 0;
      const double factor = inverse_root[row] * inverse_root[column];
      *weights =
          (form.scale * factor * (*weights + (diagonal * form.loops))) + (diagonal * form.shift);
      ++weights;
    }
  }
  return {pattern, graph.weights.to(given.weights.options())};
}

// Lanczos's method: that of the matrix as the powers of one vector see it, which is tridiagonal.
double largest_eigenvalue(const SparseMatrix& matrix) {
  constexpr int kMostSteps = 100;
  constexpr double kTolerance = 1e-6;
  const at::Tensor tridiagonal = at::zeros({kMostSteps + 1, kMostSteps + 1}, at::kDouble);
  at::Tensor current = at::randn({matrix.rows()}, make_generator(Random()), at::kDouble)
                           .to(matrix.options().device());
  current.div_(current.norm());
  at::Tensor previous = current.mul(0);
  double estimate = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    at::Tensor next = (matrix * current.to(matrix.options()).unsqueeze(1)).view(-1).to(at::kDouble);
    const auto diagonal = next.dot(current).item<double>();
    next.sub_(current, diagonal).sub_(previous);
    const auto length = next.norm().item<double>();
    tridiagonal[step][step].fill_(diagonal);
    tridiagonal[step + 1][step].fill_(length);
    const auto largest =
        at::linalg_eigvalsh(tridiagonal.narrow(0, 0, step + 1).narrow(1, 0, step + 1))
            .max()
            .item<double>();
    if (largest - std::exchange(estimate, largest) <= kTolerance || length <= kTolerance) {
      break;
    }
    previous = std::exchange(current, next.div_(length)).mul_(length);
  }
  return estimate;
}

}  // namespace

SparseMatrix first_order_operator(const WeightedMatrix& graph) {
  return normalise(graph, {.shift = 1});
}

SparseMatrix gcn_operator(const WeightedMatrix& graph) {
  return normalise(graph, {.loops = 1});
}

SparseMatrix chebyshev_operator(const WeightedMatrix& graph) {
  // Only a graph of nothing but loops has no eigenvalue of at least 1.
  const double factor =
      2 / std::max(1.0, largest_eigenvalue(normalise(graph, {.scale = -1, .shift = 1})));
  return normalise(graph, {.scale = -factor, .shift = factor - 1});
}

}  // namespace hgcn
