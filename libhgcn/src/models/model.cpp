#include "hgcn/models/model.hpp"

#include <algorithm>

#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/unique_consecutive.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hgcn/core/error.hpp"

namespace hgcn {

const at::Tensor& expect(const State& state, const std::string& name, at::IntArrayRef shape,
                         at::ScalarType type) {
  const auto found = state.find(name);
  if (found == state.end()) {
    throw InputError(fmt::format("damaged: the model has no '{}'", name));
  }
  const at::Tensor& tensor = found->second;
  const auto fits = [](std::int64_t size, std::int64_t wanted) {
    return wanted < 0 || size == wanted;
  };
  if (tensor.scalar_type() != type || !std::ranges::equal(tensor.sizes(), shape, fits)) {
    throw InputError(fmt::format("damaged: expected '{}' to be {} {}, got {} {}", name,
                                 c10::toString(type), shape.vec(),
                                 c10::toString(tensor.scalar_type()), tensor.sizes().vec()));
  }
  return tensor;
}

void Model::fit(const Study& study, const FitContext& context) {
  if (study.links().empty()) {
    throw InputError("there is no link to train on");
  }
  check(study.side_data());
  study_ = study;
  device_ = context.device;
  const at::AutoGradMode even_if_the_caller_turned_it_off(true);
  learn(context);
}

void Model::restore(const Study& study, const State& state, at::Device device) {
  study_ = study;
  device_ = device;
  State moved;
  for (const auto& [name, tensor] : state) {
    moved[name] = tensor.to(device);
  }
  load_state(moved);
}

const Study& Model::study() const {
  if (!study_) {
    throw Error("the model has not been fitted");
  }
  return *study_;
}

at::Tensor Model::score_pairs(const PairIndex& pairs) const {
  const auto [sorted_rows, order] = pairs.rows.cpu().sort();
  const auto [rows, row_of_pair, counts] = at::unique_consecutive(sorted_rows, true, true);
  const at::Tensor columns = pairs.columns.cpu().index_select(0, order);
  const std::int64_t block_rows = nodes_per_block(study().columns());

  at::Tensor scores = at::empty({pairs.size()}, at::dtype(at::kFloat).device(device_));
  for (std::int64_t first = 0, begin = 0; first < rows.size(0); first += block_rows) {
    const std::int64_t end =
        begin + counts.slice(0, first, first + block_rows).sum().item<std::int64_t>();
    const at::Tensor cells = (row_of_pair.slice(0, begin, end) - first) * study().columns() +
                             columns.slice(0, begin, end);
    const at::Tensor block = score_nodes(Side::Rows, rows.slice(0, first, first + block_rows));
    scores.index_copy_(0, order.slice(0, begin, end).to(device_), block.take(cells.to(device_)));
    begin = end;
  }
  return scores;
}

at::Tensor Model::score_nodes(Side side, const at::Tensor& nodes) const {
  const at::Tensor partners =
      at::arange(study().nodes(other(side)).size(), at::dtype(at::kLong).device(device_));
  return side == Side::Rows ? score(nodes, partners) : score(partners, nodes).t().contiguous();
}

at::Tensor Model::score_new(const Study& /*extended*/, Side side) const {
  throw InputError(
      fmt::format("this model learns from links alone, and a new {} has none; train 'fusion', "
                  "which uses side data",
                  study().nodes(side).type));
}

}  // namespace hgcn
