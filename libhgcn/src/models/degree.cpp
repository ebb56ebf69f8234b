#include "hgcn/models/model.hpp"
#include "models/builtin.hpp"

namespace hgcn {
namespace {

/// Popularity alone: (row degree + 0.5)(column degree + 0.5).
class Degree : public Model {
 public:
  State state() const override { return {}; }

  at::Tensor score(const at::Tensor& rows, const at::Tensor& columns) const override {
    return weights(Side::Rows, rows).outer(weights(Side::Columns, columns));
  }

  at::Tensor score_pairs(const PairIndex& pairs) const override {
    return weights(Side::Rows, pairs.rows).mul(weights(Side::Columns, pairs.columns));
  }

  bool reads_side_data(Side /*side*/) const override { return false; }

  std::optional<Attribution> attribute(const PairIndex& pairs) const override {
    return Attribution{{kPopularity}, score_pairs(pairs).unsqueeze(1)};
  }

 private:
  void learn(const FitContext& /*context*/) override { load_state({}); }

  void load_state(const State& /*state*/) override {
    // Keeps the pairs of a node without links in the order of their other ends.
    constexpr double kOffset = 0.5;
    weights_ = {degrees(study().partners(Side::Rows)).add(kOffset).to(device()),
                degrees(study().partners(Side::Columns)).add(kOffset).to(device())};
  }

  at::Tensor weights(Side side, const at::Tensor& nodes) const {
    return weights_.of(side).index_select(0, nodes.to(device()));
  }

  Embeddings weights_;
};

}  // namespace

std::unique_ptr<Model> make_degree() {
  return std::make_unique<Degree>();
}

}  // namespace hgcn
