#include <algorithm>

#include "models/builtin.hpp"
#include "models/comparison/matrix_model.hpp"

namespace hgcn {
namespace {

/// The off-diagonal block of `b H + b^2 H^2` with `H = [[L, A], [A', M]]`: `b A + b^2 (L A + A M)`.
class Katz : public MatrixModel {
 public:
  Katz() : MatrixModel("katz") {}

  void declare(OptionTable& table) override {
    table.add("beta", beta_, between(1e-6, 1), "The weight of each step of a walk.");
  }

  std::vector<Voter> voters(Pair pair) const override {
    std::vector<Voter> both;
    std::ranges::merge(similar_partners(pair, Side::Rows), similar_partners(pair, Side::Columns),
                       std::back_inserter(both), std::greater(), &Voter::similarity,
                       &Voter::similarity);
    return both;
  }

  at::Tensor score_new(const Study& extended, Side side) const override {
    return apply_to_new(extended, side);
  }

 protected:
  double dense_bytes(double rows, double columns) const override {
    return 2 * sizeof(float) * rows * columns;
  }

  State solve(const Study& study, const FitContext& context) const override {
    at::Tensor scores = to_dense(study.partners(Side::Rows)).to(device()).mul_(beta_);
    for (const Side side : kSides) {
      context.run.check_cancelled();
      const at::Tensor two_steps = votes(study, side, similarity(study, side));
      scores.add_(side == Side::Rows ? two_steps : two_steps.t(), beta_ * beta_);
    }
    return whole(scores);
  }

 private:
  double beta_ = 0.01;
};

}  // namespace

std::unique_ptr<Model> make_katz() {
  return std::make_unique<Katz>();
}

}  // namespace hgcn
