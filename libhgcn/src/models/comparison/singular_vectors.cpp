#include "models/comparison/singular_vectors.hpp"

#include <algorithm>

#include <ATen/TensorOperators.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_eigh.h>
#include <ATen/ops/linalg_qr.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/randn.h>
#include <fmt/format.h>

#include "hgcn/core/memory.hpp"
#include "models/comparison/matrix_model.hpp"

namespace hgcn {
namespace {

/// Vectors beyond those wanted speed convergence.
constexpr std::int64_t kSpareVectors = 10;
/// Up to this many times the subspace, the whole space is cheaper: it is exact in one step.
constexpr std::int64_t kWholeSpaceRatio = 8;
constexpr int kMostSteps = 200;
/// Both are relative to the largest eigenvalue of `A'A`.
constexpr double kTolerance = 1e-7;
constexpr double kNumericalZero = 1e-12;
constexpr double kBasesHeld = 6;

at::Tensor first_basis(std::int64_t nodes, std::int64_t width, const FitContext& context) {
  if (width == nodes) {
    return at::eye(nodes, at::dtype(at::kDouble).device(context.device));
  }
  const at::Tensor noise = at::randn({nodes, width}, make_generator(context.random), at::kDouble);
  return std::get<0>(at::linalg_qr(noise.to(context.device))).contiguous();
}

}  // namespace

SingularVectors singular_vectors(const Study& study, int rank, double floor,
                                 const FitContext& context) {
  const Side small = smaller_side(study);
  const Adjacency& partners = study.partners(small);
  const std::int64_t nodes = partners.rows();
  const std::int64_t subspace = 2 * std::int64_t{rank} + kSpareVectors;
  const std::int64_t width = nodes <= kWholeSpaceRatio * subspace ? nodes : subspace;
  require_memory(kBasesHeld * sizeof(double) * static_cast<double>(width * partners.columns()),
                 fmt::format("a factorisation of rank {}", rank), "lower the rank");
  const SparseMatrix to_small(
      partners, at::ones({partners.entries()}, at::dtype(at::kDouble).device(context.device)));
  const SparseMatrix to_large = to_small.transposed();

  at::Tensor basis = first_basis(nodes, width, context);
  for (int step = 1;; ++step) {
    context.run.check_cancelled();
    const at::Tensor image = to_small * (to_large * basis);
    const auto [all_squares, all_rotations] = at::linalg_eigh(basis.t().mm(image));
    const auto largest = all_squares[-1].item<double>();
    const auto above = all_squares > std::max(floor * floor, kNumericalZero * largest);
    const std::int64_t kept = std::min<std::int64_t>(rank, above.sum().item<std::int64_t>());
    const at::Tensor squares = all_squares.flip(0).narrow(0, 0, kept);
    const at::Tensor rotation = all_rotations.flip(1).narrow(1, 0, kept);
    const at::Tensor vectors = basis.mm(rotation);
    // One more value is checked than is kept, since it may still be rising towards the floor.
    const std::int64_t checked = std::min<std::int64_t>({kept + 1, rank, width});
    const at::Tensor top = all_rotations.narrow(1, width - checked, checked);
    const at::Tensor residual =
        image.mm(top) - basis.mm(top) * all_squares.narrow(0, width - checked, checked);
    if (step == kMostSteps || residual.norm().item<double>() <= kTolerance * largest) {
      const at::Tensor values = squares.sqrt();
      // Each side comes out of a sparse product, which leaves nodes without links at exactly 0.
      const at::Tensor on_large = (to_large * vectors) / values;
      const at::Tensor on_small = (to_small * on_large) / values;
      return {values, small == Side::Rows ? Embeddings{on_small, on_large}
                                          : Embeddings{on_large, on_small}};
    }
    basis = std::get<0>(at::linalg_qr(image)).contiguous();
  }
}

}  // namespace hgcn
