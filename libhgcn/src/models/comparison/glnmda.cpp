#include <algorithm>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cholesky_solve.h>
#include <ATen/ops/linalg_cholesky.h>
#include <ATen/ops/where.h>

#include "models/builtin.hpp"
#include "models/comparison/matrix_model.hpp"
#include "models/comparison/singular_vectors.hpp"

namespace hgcn {
namespace {

/// `D^-1/2 matrix D^-1/2`, with zeros where a row's sum is 0.
at::Tensor normalise(const at::Tensor& matrix) {
  const at::Tensor sums = matrix.sum(1);
  const at::Tensor scale = at::where(sums > 0, sums.rsqrt(), 0);
  return (matrix * scale).mul_(scale.unsqueeze(1));
}

/// Label propagation on each side's global linear neighbourhoods (Yu et al. 2018).
class Glnmda : public MatrixModel {
 public:
  Glnmda() : MatrixModel("glnmda") {}

  void declare(OptionTable& table) override {
    table.add("alpha", alpha_, between(0.01, 0.99), "The share of a score that neighbours give.");
  }

  at::Tensor score_new(const Study& extended, Side side) const override {
    return apply_to_new(extended, side);
  }

 protected:
  double dense_bytes(double rows, double columns) const override {
    constexpr int kMatricesHeld = 6;
    return kMatricesHeld * sizeof(double) * std::max(rows * rows, columns * columns);
  }

  State solve(const Study& study, const FitContext& context) const override {
    // The authors' iteration for the neighbourhood weights converges to these vectors.
    const Embeddings leading = singular_vectors(study, 1, 0, context).vectors;
    const auto propagate = [&](Side side) {
      const at::Tensor vector = leading.of(side).squeeze(1).abs();
      const at::Tensor known = similarity(study, side, Uncovered::Zero).to(at::kDouble);
      at::Tensor graph = normalise(vector.outer(vector));
      graph = at::where(known != 0, normalise(known).add_(graph, 0.5), graph);
      graph = normalise(graph).mul_(-alpha_);
      graph.diagonal().add_(1);
      context.run.check_cancelled();
      graph = at::linalg_cholesky(graph);
      context.run.check_cancelled();
      return at::cholesky_solve(to_dense(study.partners(side)).to(graph.options()), graph);
    };
    return whole(propagate(Side::Rows).add_(propagate(Side::Columns).t()).mul_((1 - alpha_) / 2));
  }

 private:
  double alpha_ = 0.6;
};

}  // namespace

std::unique_ptr<Model> make_glnmda() {
  return std::make_unique<Glnmda>();
}

}  // namespace hgcn
