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

#include "core/memory_hints.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/core/parallel.hpp"
#include "hgcn/ops/tensors.hpp"

namespace hgcn {
namespace {

/// `scale * D^-1/2 (A + loops * I) D^-1/2 + shift * I`, where `D` counts the loops.
struct Normalisation {
  double loops = 0;
  double scale = 1;
  double shift = 0;
};

/// With an entry at every place on the diagonal, and weights as `Weight`s on the CPU.
template <class Weight>
WeightedMatrix normalise_as(const WeightedMatrix& graph, const Normalisation& form) {
  constexpr std::int64_t kRowsPerPiece = 512;
  const Adjacency& pattern = graph.pattern;
  const at::Tensor on_host =
      graph.weights.detach().to(at::kCPU, c10::CppTypeToScalarType<Weight>::value).contiguous();
  const auto weights_of = [&, all = on_host.const_data_ptr<Weight>()](std::int64_t row) {
    return all + pattern.offsets()[row];
  };
  std::vector<double> inverse_root(pattern.rows());
  std::vector<std::int64_t> offsets(pattern.rows() + 1);
  parallel_blocks(pattern.rows(), kRowsPerPiece, [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) {
      const double degree = std::accumulate(weights_of(row), weights_of(row + 1), form.loops);
      inverse_root[row] = degree > 0 ? 1 / std::sqrt(degree) : 0;
      offsets[row + 1] = pattern.degree(row) + (pattern.contains(row, row) ? 0 : 1);
    }
  });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

  std::vector<Index> targets;
  reserve_on_huge_pages(targets, offsets.back());
  targets.resize(offsets.back());
  const at::Tensor weights = at::empty({offsets.back()}, on_host.options());
  prefer_huge_pages(weights.data_ptr(), weights.nbytes());
  parallel_blocks(pattern.rows(), kRowsPerPiece, [&](Index begin, Index end) {
    Index* target = targets.data() + offsets[begin];
    Weight* weight = weights.data_ptr<Weight>() + offsets[begin];
    for (Index row = begin; row < end; ++row) {
      const auto write = [&](Index column, double value, double shift) {
        *target++ = column;
        *weight++ = (form.scale * (inverse_root[row] * inverse_root[column]) * value) + shift;
      };
      const Weight* given = weights_of(row);
      const auto copy = [&](Index column) { write(column, *given++, 0); };
      const auto neighbours = pattern[row];
      const auto loop = std::ranges::equal_range(neighbours, row);
      std::for_each(neighbours.begin(), loop.begin(), copy);
      write(row, form.loops + (loop.empty() ? 0 : *given++), form.shift);
      std::for_each(loop.end(), neighbours.end(), copy);
    }
  });
  return {Adjacency::from_lists(std::move(offsets), std::move(targets), pattern.rows()), weights};
}

SparseMatrix normalise(const WeightedMatrix& graph, const Normalisation& form) {
  if (graph.pattern.rows() != graph.pattern.columns()) {
    throw Error(fmt::format("expected a square graph, got {} x {}", graph.pattern.rows(),
                            graph.pattern.columns()));
  }
  WeightedMatrix result = graph.weights.scalar_type() == at::kFloat
                              ? normalise_as<float>(graph, form)
                              : normalise_as<double>(graph, form);
  result.weights = result.weights.to(graph.weights.options());
  return SparseMatrix(result);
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
