#include "models/builtin.hpp"
#include "models/comparison/matrix_model.hpp"

namespace hgcn {
namespace {

/// Similar nodes on one side vote with their links: `L A` for the rows, `A M` for the columns.
class CollaborativeFilter : public MatrixModel {
 public:
  explicit CollaborativeFilter(Side side)
      : MatrixModel(side == Side::Rows ? "row-cf" : "column-cf"), side_(side) {}

  bool reads_side_data(Side side) const override { return side == side_; }
  std::vector<Voter> voters(Pair pair) const override { return similar_partners(pair, side_); }

  at::Tensor score_new(const Study& extended, Side side) const override {
    if (side != side_) {
      refuse_new(side, "it compares only " + study().nodes(side_).type + " nodes");
    }
    return apply_to_new(extended, side);
  }

 protected:
  double dense_bytes(double rows, double columns) const override {
    return 2 * sizeof(float) * rows * columns;
  }

  State solve(const Study& study, const FitContext& /*context*/) const override {
    const at::Tensor scores = votes(study, side_, similarity(study, side_));
    return whole(side_ == Side::Rows ? scores : scores.t());
  }

 private:
  Side side_;
};

}  // namespace

std::unique_ptr<Model> make_row_cf() {
  return std::make_unique<CollaborativeFilter>(Side::Rows);
}

std::unique_ptr<Model> make_column_cf() {
  return std::make_unique<CollaborativeFilter>(Side::Columns);
}

}  // namespace hgcn
