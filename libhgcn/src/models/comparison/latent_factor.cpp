#include <ATen/TensorOperators.h>

#include "models/builtin.hpp"
#include "models/comparison/matrix_model.hpp"
#include "models/comparison/singular_vectors.hpp"

namespace hgcn {
namespace {

/// `U V'` that minimises `|A - U V'|^2 + l2 (|U|^2 + |V|^2)`. The minimum, which alternating least
/// squares only approaches, is the truncated SVD with every singular value lowered by `l2`.
class LatentFactor : public MatrixModel {
 public:
  LatentFactor() : MatrixModel("latent-factor") {}

  void declare(OptionTable& table) override {
    table.add("rank", rank_, at_least(1), "Width of the two factors.");
    table.add("l2", l2_, at_least(0), "The weight of the ridge penalty.");
  }
  bool reads_side_data(Side /*side*/) const override { return false; }

 protected:
  State solve(const Study& study, const FitContext& context) const override {
    const auto [values, vectors] = singular_vectors(study, rank_, l2_, context);
    if (values.size(0) == 0) {
      context.run.note("latent-factor scores every pair 0: l2 is too large for so few links.");
    }
    const at::Tensor scale = (values - l2_).clamp_min(0).sqrt();
    return factors(vectors.rows * scale, vectors.columns * scale);
  }

 private:
  int rank_ = 50;
  double l2_ = 5;
};

}  // namespace

std::unique_ptr<Model> make_latent_factor() {
  return std::make_unique<LatentFactor>();
}

}  // namespace hgcn
