#include <ATen/TensorOperators.h>
#include <ATen/ops/rand.h>

#include "models/builtin.hpp"
#include "models/comparison/matrix_model.hpp"

namespace hgcn {
namespace {

/// No weight falls below this share of the largest. That guards against 0 / 0, and against
/// subnormal numbers, which would slow every product.
constexpr double kLeastWeight = 1e-12;

const char* weights_name(Side side) {
  return side == Side::Rows ? "row_weights" : "column_weights";
}

/// One side of the completion: its similarity `X`, weights `W` and what the updates need of them.
struct Half {
  Half(const at::Tensor& features, at::Tensor start)
      : similarity(features), gram(shared_product(features, features)), weights(std::move(start)) {
    refresh();
  }

  void refresh() {
    gram_weights = shared_product(gram, weights);
    inner = weights.t().mm(gram_weights);
  }

  /// `W *= X'AYH / (X'XW H'Y'YH + W)`, where `target` is `X'AY`.
  void update(const at::Tensor& target, const Half& opposite) {
    const at::Tensor divisor = weights.addmm(gram_weights, opposite.inner);
    weights.mul_(shared_product(target, opposite.weights).div_(divisor));
    weights.clamp_min_(weights.max() * kLeastWeight);
    refresh();
  }

  at::Tensor similarity;
  at::Tensor gram;
  at::Tensor weights;
  at::Tensor gram_weights;
  at::Tensor inner;
};

/// Inductive matrix completion (Chen et al. 2018): `X W H' Y'` with non-negative `W` and `H`.
class Imcmda : public MatrixModel {
 public:
  Imcmda() : MatrixModel("imcmda") {}

  void declare(OptionTable& table) override {
    table.add("rank", rank_, between(1, 10000), "Width of the two weight matrices.");
    table.add("iterations", iterations_, at_least(1), "Rounds of multiplicative updates.");
  }

  at::Tensor score_new(const Study& extended, Side side) const override {
    require_comparable(extended, side);
    const at::Tensor to_known = similarity(extended, side)[-1].slice(0, 0, -1);
    return embeddings()->of(other(side)).mv(to_known.matmul(state().at(weights_name(side))));
  }

 protected:
  double dense_bytes(double rows, double columns) const override {
    constexpr int kMatricesHeld = 3;
    return kMatricesHeld * sizeof(float) * (rows + columns) * (rows + columns + 2.0 * rank_);
  }

  State solve(const Study& study, const FitContext& context) const override {
    Progress progress(context.run, "imcmda", iterations_);
    const at::Generator generator = make_generator(context.random);
    const auto start = [&](Side side) {
      return Half(similarity(study, side),
                  at::rand({study.nodes(side).size(), rank_}, generator, at::kFloat).to(device()));
    };
    Half rows = start(Side::Rows);
    Half columns = start(Side::Columns);
    const at::Tensor target =
        shared_product(rows.similarity, links(study, Side::Rows) * columns.similarity);
    for (int iteration = 0; iteration < iterations_; ++iteration) {
      columns.update(target.t(), rows);
      rows.update(target, columns);
      progress.advance();
    }
    State result =
        factors(rows.similarity.mm(rows.weights), columns.similarity.mm(columns.weights));
    result[weights_name(Side::Rows)] = rows.weights;
    result[weights_name(Side::Columns)] = columns.weights;
    return result;
  }

  void load_state(const State& state) override {
    for (const Side side : kSides) {
      expect(state, weights_name(side), {study().nodes(side).size(), rank_});
    }
    expect(state, "rows", {-1, rank_});
    MatrixModel::load_state(state);
  }

 private:
  int rank_ = 100;
  int iterations_ = 999;
};

}  // namespace

std::unique_ptr<Model> make_imcmda() {
  return std::make_unique<Imcmda>();
}

}  // namespace hgcn
