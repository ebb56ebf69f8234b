#include <ATen/TensorOperators.h>
#include <ATen/ops/where.h>

#include "models/builtin.hpp"
#include "models/comparison/matrix_model.hpp"

namespace hgcn {
namespace {

/// What stands for a zero weight, so that every row and column can be divided by its sum.
constexpr double kZeroWeight = 1e-11;

/// Each row stretched to [0, 1]; a constant row stays as it is.
at::Tensor rescale_rows(const at::Tensor& matrix) {
  const auto [low, high] = matrix.aminmax(1, true);
  const at::Tensor varies = high > low;
  return (matrix - low * varies).div_(at::where(varies, high - low, 1));
}

/// `(P c(P)' + Q c(Q)') (r(P) + r(Q)) / 4`, multiplied in the order that goes through the smaller
/// side.
at::Tensor diffuse(const at::Tensor& first, const at::Tensor& second, const Context& context) {
  const at::Tensor resource = (first / first.sum(1, true)).addcdiv_(second, second.sum(1, true));
  const auto spread = [&](const at::Tensor& weights) {
    context.check_cancelled();
    const at::Tensor shares = (weights / weights.sum(0)).t();
    return weights.size(0) <= weights.size(1)
               ? shared_product(shared_product(weights, shares), resource)
               : shared_product(weights, shared_product(shares, resource));
  };
  return spread(first).add_(spread(second)).div_(4);
}

/// Two-way diffusion over links weighted by each side's similarity (Huang et al. 2018).
class Eplmi : public MatrixModel {
 public:
  Eplmi() : MatrixModel("eplmi") {}

  at::Tensor score_new(const Study& extended, Side side) const override {
    return apply_to_new(extended, side);
  }

 protected:
  double dense_bytes(double rows, double columns) const override {
    constexpr int kMatricesHeld = 8;
    return kMatricesHeld * sizeof(double) * rows * columns;
  }

  State solve(const Study& study, const FitContext& context) const override {
    const auto weights = [&](const at::Tensor& voted) {
      return voted.to(at::kDouble).masked_fill_(voted == 0, kZeroWeight);
    };
    const at::Tensor by_rows =
        weights(votes(study, Side::Rows, rescale_rows(similarity(study, Side::Rows))));
    context.run.check_cancelled();
    const at::Tensor by_columns = weights(
        votes(study, Side::Columns, rescale_rows(similarity(study, Side::Columns)).t()).t());
    return whole(diffuse(by_rows, by_columns, context.run)
                     .add_(diffuse(by_rows.t(), by_columns.t(), context.run).t())
                     .div_(2));
  }
};

}  // namespace

std::unique_ptr<Model> make_eplmi() {
  return std::make_unique<Eplmi>();
}

}  // namespace hgcn
