#include <algorithm>
#include <cmath>
#include <set>

#include <ATen/TensorOperators.h>
#include <ATen/ops/linalg_eigh.h>
#include <ATen/ops/zeros.h>

#include "models/builtin.hpp"
#include "models/comparison/matrix_model.hpp"

namespace hgcn {
namespace {

/// Eigenvalues closer than this share of the largest count as equal.
constexpr double kEqualEigenvalues = 1e-10;

/// Up to `count` distinct non-zero entries above the diagonal, each with its mirror image.
PairIndex draw_entries(const at::Tensor& nonzero, std::int64_t available, std::int64_t count,
                       Random random) {
  const auto present = nonzero.accessor<bool, 2>();
  const std::int64_t nodes = nonzero.size(0);
  std::set<Pair> drawn;
  while (std::ssize(drawn) < 2 * std::min(count, available)) {
    const auto row = static_cast<Index>(random.below(nodes));
    const auto column = static_cast<Index>(random.below(nodes));
    if (present[row][column]) {
      drawn.insert({{row, column}, {column, row}});
    }
  }
  return to_tensor(std::vector(drawn.begin(), drawn.end()));
}

/// `vectors C`, where `C` is `vectors' J vectors` within each set of equal eigenvalues and 0
/// elsewhere, and `moved` is `J vectors`. That equals rotating each set to diagonalise `J` on it.
at::Tensor reweigh(const at::Tensor& values, const at::Tensor& vectors, const at::Tensor& moved) {
  at::Tensor weighted = vectors * (vectors * moved).sum(0);
  const at::Tensor on_host = values.cpu();
  const auto value = on_host.accessor<double, 1>();
  const double tolerance = kEqualEigenvalues * on_host.abs().max().item<double>();
  for (std::int64_t begin = 0, end = 1; end <= values.size(0); ++end) {
    if (end < values.size(0) && value[end] - value[end - 1] <= tolerance) {
      continue;
    }
    if (end - begin > 1) {
      const at::Tensor set = vectors.slice(1, begin, end);
      weighted.slice(1, begin, end).copy_(set.mm(set.t().mm(moved.slice(1, begin, end))));
    }
    begin = end;
  }
  return weighted;
}

/// Structural perturbation of the joint network of links and similarities (Zeng et al. 2018).
class Spm : public MatrixModel {
 public:
  Spm() : MatrixModel("spm") {}

  void declare(OptionTable& table) override {
    table.add("perturbations", perturbations_, at_least(1), "Perturbations that are averaged.");
    table.add("share", share_, between(0, 1),
              "Entries that each one removes, as a share of the number of links.");
  }

  at::Tensor score_new(const Study& /*extended*/, Side side) const override {
    refuse_new(side,
               "its eigenvectors are those of the training network; list the node under "
               "data.nodes and train again");
  }

 protected:
  double dense_bytes(double rows, double columns) const override {
    constexpr int kMatricesHeld = 7;
    return kMatricesHeld * sizeof(double) * (rows + columns) * (rows + columns);
  }

  State solve(const Study& study, const FitContext& context) const override {
    Progress progress(context.run, "spm", perturbations_);
    const at::Tensor joint = joint_matrix(study, similarity(study, Side::Rows, Uncovered::Zero),
                                          similarity(study, Side::Columns, Uncovered::Zero));
    const at::Tensor removable = (joint != 0).triu(1).cpu();
    const auto available = removable.count_nonzero().item<std::int64_t>();
    const auto count = static_cast<std::int64_t>(
        std::max(1.0, std::round(share_ * static_cast<double>(study.links().size()))));

    at::Tensor scores = at::zeros({study.rows(), study.columns()}, joint.options());
    for (int round = 0; round < perturbations_; ++round) {
      const auto [rows, columns] =
          draw_entries(removable, available, count, context.random.split(round)).to(device());
      const at::Tensor cells = rows * joint.size(1) + columns;
      const at::Tensor removed = joint.take(cells);
      const auto [values, vectors] = at::linalg_eigh(joint.put(cells, removed * 0));
      context.run.check_cancelled();
      const at::Tensor moved =
          (vectors * values)
              .index_add_(0, rows, vectors.index_select(0, columns) * removed.unsqueeze(1));
      scores.add_(shared_product(part_of(reweigh(values, vectors, moved), 0, study, Side::Rows),
                                 part_of(vectors, 0, study, Side::Columns).t()));
      progress.advance();
    }
    return whole(scores.div_(perturbations_));
  }

 private:
  int perturbations_ = 10;
  double share_ = 0.1;
};

}  // namespace

std::unique_ptr<Model> make_spm() {
  return std::make_unique<Spm>();
}

}  // namespace hgcn
