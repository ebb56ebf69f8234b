#pragma once

#include <string>
#include <vector>

#include "hgcn/core/options.hpp"
#include "hgcn/models/model.hpp"
#include "hgcn/ops/similarity.hpp"
#include "hgcn/ops/sparse.hpp"

namespace hgcn {

/// A method whose result is a matrix of scores, held whole or as two factors.
class MatrixModel : public Model {
 public:
  /// `name` is the one in the registry, for messages.
  explicit MatrixModel(std::string name) : name_(std::move(name)) {}

  /// Refuses a study whose dense matrices would not fit in memory.
  void check(const SideData& side_data) const final;
  double dense_memory(const SideData& side_data) const final;
  State state() const final { return state_; }
  at::Tensor score(const at::Tensor& rows, const at::Tensor& columns) const final;
  at::Tensor score_pairs(const PairIndex& pairs) const final;
  std::optional<Embeddings> embeddings() const final;

 protected:
  /// The bytes of the dense matrices that a fit holds at once, similarities aside.
  virtual double dense_bytes(double /*rows*/, double /*columns*/) const { return 0; }
  /// What `whole` or `factors` gives, to which a method may add entries.
  virtual State solve(const Study& study, const FitContext& context) const = 0;
  static State whole(const at::Tensor& scores);
  /// The scores are `rows columns'`.
  static State factors(const at::Tensor& rows, const at::Tensor& columns);

  /// `node_similarity` on the model's device.
  at::Tensor similarity(const Study& study, Side side,
                        Uncovered uncovered = Uncovered::Gaussian) const;
  /// The links from `side`, as a sparse matrix on the model's device.
  SparseMatrix links(const Study& study, Side side, at::ScalarType type = at::kFloat) const;
  /// `S A` for the rows or `S A'` for the columns, where `S` is a similarity on `side`.
  at::Tensor votes(const Study& study, Side side, const at::Tensor& similarity) const;
  /// The nodes on `side` that resemble that end of `pair` and are linked to its other end.
  std::vector<Voter> similar_partners(Pair pair, Side side) const;

  /// `score_new` for a closed formula: it has no weights, so it is applied to the extended study.
  at::Tensor apply_to_new(const Study& extended, Side side) const;
  /// Throws `InputError` unless side data relate the new node to the others.
  void require_comparable(const Study& extended, Side side) const;
  /// Throws `InputError`: the model cannot score a new node on `side`, because `reason`.
  [[noreturn]] void refuse_new(Side side, const std::string& reason) const;

  void learn(const FitContext& context) final;
  void load_state(const State& state) override;

 private:
  std::string name_;
  State state_;
};

/// `left x right`. On the CPU it goes to BLAS in fixed blocks of rows, which idle threads can take
/// while the result stays the same.
at::Tensor shared_product(const at::Tensor& left, const at::Tensor& right);

/// The side with fewer nodes.
Side smaller_side(const Study& study);

/// `[[rows, A], [A', columns]]` in double precision, where `A` holds the study's links.
at::Tensor joint_matrix(const Study& study, const at::Tensor& rows, const at::Tensor& columns);

/// The part of a joint matrix's rows (`dimension` 0) or columns (1) that stands for `side`.
at::Tensor part_of(const at::Tensor& joint, int dimension, const Study& study, Side side);

}  // namespace hgcn
