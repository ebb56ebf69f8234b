#include "models/comparison/matrix_model.hpp"

#include <algorithm>

#include <ATen/TensorOperators.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/mm.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/zeros.h>
#include <fmt/format.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/memory.hpp"
#include "hgcn/core/parallel.hpp"
#include "hgcn/core/text.hpp"

namespace hgcn {
namespace {

constexpr const char* kScores = "scores";
constexpr const char* kRows = "rows";
constexpr const char* kColumns = "columns";

}  // namespace

State MatrixModel::whole(const at::Tensor& scores) {
  return {{kScores, scores.to(at::kFloat).contiguous()}};
}

State MatrixModel::factors(const at::Tensor& rows, const at::Tensor& columns) {
  return {{kRows, rows.to(at::kFloat).contiguous()},
          {kColumns, columns.to(at::kFloat).contiguous()}};
}

void MatrixModel::learn(const FitContext& context) {
  context.run.check_cancelled();
  state_ = solve(study(), context);
  context.run.check_cancelled();
}

void MatrixModel::load_state(const State& state) {
  if (state.contains(kScores)) {
    expect(state, kScores, {study().rows(), study().columns()});
  } else {
    const std::int64_t rank = expect(state, kRows, {study().rows(), -1}).size(1);
    expect(state, kColumns, {study().columns(), rank});
  }
  state_ = state;
}

std::optional<Embeddings> MatrixModel::embeddings() const {
  if (state_.contains(kScores)) {
    return std::nullopt;
  }
  return Embeddings{state_.at(kRows), state_.at(kColumns)};
}

at::Tensor MatrixModel::score(const at::Tensor& rows, const at::Tensor& columns) const {
  const auto [row_index, column_index] = PairIndex{rows, columns}.to(device());
  if (const auto factor = embeddings()) {
    return factor->rows.index_select(0, row_index)
        .mm(factor->columns.index_select(0, column_index).t());
  }
  // The first selection is the one that copies less.
  const at::Tensor& scores = state_.at(kScores);
  return rows.size(0) * scores.size(1) <= columns.size(0) * scores.size(0)
             ? scores.index_select(0, row_index).index_select(1, column_index)
             : scores.index_select(1, column_index).index_select(0, row_index);
}

at::Tensor MatrixModel::score_pairs(const PairIndex& pairs) const {
  const auto [rows, columns] = pairs.to(device());
  if (const auto factor = embeddings()) {
    return factor->rows.index_select(0, rows).mul_(factor->columns.index_select(0, columns)).sum(1);
  }
  return state_.at(kScores).take(rows * study().columns() + columns);
}

double MatrixModel::dense_memory(const SideData& side_data) const {
  const Index rows = side_data.nodes(Side::Rows).size();
  const Index columns = side_data.nodes(Side::Columns).size();
  const Index compared = std::max(reads_side_data(Side::Rows) ? rows : 0,
                                  reads_side_data(Side::Columns) ? columns : 0);
  return std::max(dense_bytes(rows, columns), similarity_bytes(compared));
}

void MatrixModel::check(const SideData& side_data) const {
  const auto count = [&](Side side) { return with_commas(side_data.nodes(side).size()); };
  require_memory(dense_memory(side_data),
                 fmt::format("{} on {} x {} nodes", name_, count(Side::Rows), count(Side::Columns)),
                 "choose a model that holds no dense matrix, such as fusion or svd");
}

at::Tensor MatrixModel::similarity(const Study& study, Side side, Uncovered uncovered) const {
  return node_similarity(study, side, uncovered).to(device());
}

SparseMatrix MatrixModel::links(const Study& study, Side side, at::ScalarType type) const {
  const Adjacency& partners = study.partners(side);
  return {partners, at::ones({partners.entries()}, at::dtype(type).device(device()))};
}

at::Tensor MatrixModel::votes(const Study& study, Side side, const at::Tensor& similarity) const {
  return (links(study, other(side), similarity.scalar_type()) * similarity.t().contiguous()).t();
}

std::vector<Voter> MatrixModel::similar_partners(Pair pair, Side side) const {
  const Index node = end_of(pair, side);
  const std::vector<float> similar = to_floats(node_similarity(study(), side)[node]);
  const auto linked = study().partners(other(side))[end_of(pair, other(side))];
  const std::vector<std::string> kinds = similarity_kinds(study(), side, node);
  std::vector<Voter> found;
  for (const Index voter : linked) {
    if (voter != node && similar[voter] > 0) {
      found.push_back({side, voter, kinds[voter], similar[voter]});
    }
  }
  std::ranges::stable_sort(found, std::greater(), &Voter::similarity);
  return found;
}

at::Tensor MatrixModel::apply_to_new(const Study& extended, Side side) const {
  require_comparable(extended, side);
  const Context run;
  return solve(extended, {run, Random(), device()})
      .at(kScores)
      .select(side == Side::Rows ? 0 : 1, -1)
      .clone();
}

void MatrixModel::require_comparable(const Study& extended, Side side) const {
  const Nodes& nodes = extended.nodes(side);
  if (nodes.features.width > 0 && nodes.features.present.back() == 0) {
    refuse_new(side, "it compares them by profile, and none was given");
  }
  const std::vector<std::string> kinds = similarity_kinds(extended, side, nodes.size() - 1);
  if (std::count(kinds.begin(), kinds.end() - 1, kLinkSimilarity) == nodes.size() - 1) {
    refuse_new(side, "the new node has no side data of a kind that the others have");
  }
}

void MatrixModel::refuse_new(Side side, const std::string& reason) const {
  throw InputError(
      fmt::format("{} cannot score a new {}: {}", name_, study().nodes(side).type, reason));
}

at::Tensor shared_product(const at::Tensor& left, const at::Tensor& right) {
  constexpr std::int64_t kRowsPerProduct = 512;
  at::Tensor out = at::empty({left.size(0), right.size(1)}, left.options());
  parallel_blocks(left.size(0), left.is_cpu() ? kRowsPerProduct : left.size(0),
                  [&](std::int64_t begin, std::int64_t end) {
                    at::Tensor part = out.slice(0, begin, end);
                    at::mm_out(part, left.slice(0, begin, end), right);
                  });
  return out;
}

Side smaller_side(const Study& study) {
  return study.rows() < study.columns() ? Side::Rows : Side::Columns;
}

at::Tensor part_of(const at::Tensor& joint, int dimension, const Study& study, Side side) {
  return joint.narrow(dimension, side == Side::Rows ? 0 : study.rows(), study.nodes(side).size());
}

at::Tensor joint_matrix(const Study& study, const at::Tensor& rows, const at::Tensor& columns) {
  const std::int64_t nodes = study.rows() + study.columns();
  at::Tensor joint = at::zeros({nodes, nodes}, rows.options().dtype(at::kDouble));
  for (const Side side : kSides) {
    const at::Tensor band = part_of(joint, 0, study, side);
    part_of(band, 1, study, side).copy_(side == Side::Rows ? rows : columns);
    part_of(band, 1, study, other(side)).copy_(to_dense(study.partners(side)));
  }
  return joint;
}

}  // namespace hgcn
