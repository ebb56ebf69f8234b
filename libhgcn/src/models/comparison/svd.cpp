#include <ATen/TensorOperators.h>

#include "models/builtin.hpp"
#include "models/comparison/matrix_model.hpp"
#include "models/comparison/singular_vectors.hpp"

namespace hgcn {
namespace {

/// The best approximation of the links that has the given rank.
class Svd : public MatrixModel {
 public:
  Svd() : MatrixModel("svd") {}

  void declare(OptionTable& table) override {
    table.add("rank", rank_, at_least(1), "Singular values that are kept.");
  }
  bool reads_side_data(Side /*side*/) const override { return false; }

 protected:
  State solve(const Study& study, const FitContext& context) const override {
    const auto [values, vectors] = singular_vectors(study, rank_, 0, context);
    return factors(vectors.rows * values.sqrt(), vectors.columns * values.sqrt());
  }

 private:
  int rank_ = 10;
};

}  // namespace

std::unique_ptr<Model> make_svd() {
  return std::make_unique<Svd>();
}

}  // namespace hgcn
