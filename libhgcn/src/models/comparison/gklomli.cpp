#include <ATen/ops/cholesky_solve.h>
#include <ATen/ops/linalg_cholesky.h>

#include "models/builtin.hpp"
#include "models/comparison/matrix_model.hpp"

namespace hgcn {
namespace {

/// Linear optimisation on the links and their Gaussian kernels (Wong et al. 2023): the
/// off-diagonal block of `H (H'H + l2 I)^-1 H'H`.
class Gklomli : public MatrixModel {
 public:
  Gklomli() : MatrixModel("gklomli") {}

  void declare(OptionTable& table) override {
    table.add("l2", l2_, at_least(1e-3), "The weight of the ridge penalty.");
  }
  bool reads_side_data(Side /*side*/) const override { return false; }

 protected:
  double dense_bytes(double rows, double columns) const override {
    constexpr int kMatricesHeld = 4;
    return kMatricesHeld * sizeof(double) * (rows + columns) * (rows + columns);
  }

  State solve(const Study& study, const FitContext& context) const override {
    const auto kernel = [&](Side side) {
      return gaussian_similarity(study.partners(side)).to(device());
    };
    const at::Tensor joint = joint_matrix(study, kernel(Side::Rows), kernel(Side::Columns));
    context.run.check_cancelled();
    at::Tensor ridged = shared_product(joint, joint);
    // Only the smaller side's columns of the solution are needed.
    const Side small = smaller_side(study);
    const at::Tensor targets = part_of(ridged, 1, study, small).clone();
    ridged.diagonal().add_(l2_);
    context.run.check_cancelled();
    ridged = at::linalg_cholesky(ridged);
    context.run.check_cancelled();
    const at::Tensor scores =
        shared_product(part_of(joint, 0, study, other(small)), at::cholesky_solve(targets, ridged));
    return whole(small == Side::Columns ? scores : scores.t());
  }

 private:
  double l2_ = 100;
};

}  // namespace

std::unique_ptr<Model> make_gklomli() {
  return std::make_unique<Gklomli>();
}

}  // namespace hgcn
