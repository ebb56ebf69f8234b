#include "hgcn/models/negatives.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/ones_like.h>
#include <ATen/ops/randint.h>
#include <ATen/ops/searchsorted.h>
#include <ATen/ops/tensor.h>

#include "hgcn/ops/dense.hpp"
#include "ops/has_kernels.hpp"

namespace hgcn {
namespace {

/// The excluded pairs among `rows` x `columns`, as cell numbers counted row by row, in order.
std::vector<std::int64_t> excluded_cells(std::span<const Index> rows,
                                         std::span<const Index> columns,
                                         const Adjacency& excluded) {
  std::vector<std::int64_t> place(excluded.columns(), -1);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    place[columns[i]] = static_cast<std::int64_t>(i);
  }
  std::vector<std::int64_t> cells;
  for (std::int64_t i = 0; i < std::ssize(rows); ++i) {
    for (const Index column : excluded[rows[i]]) {
      if (place[column] >= 0) {
        cells.push_back((i * std::ssize(columns)) + place[column]);
      }
    }
  }
  return cells;
}

PairIndex pairs_at(const at::Tensor& cells, const PairIndex& nodes) {
  const std::int64_t width = nodes.columns.size(0);
  return {nodes.rows.index_select(0, cells.div(width, "floor")),
          nodes.columns.index_select(0, cells.remainder(width))};
}

/// Draws as many ranks below `bound` as `scratch` holds, and sorts them by their leading bits. The
/// search for each, and later the rows that its pair reads, then run through memory in order.
void write_ranks_roughly_sorted(Random& random, std::int64_t bound, std::span<std::int64_t> scratch,
                                std::int64_t* ranks) {
  constexpr std::int64_t kRanksPerBucket = 8;
  const int shift = std::bit_width(bound / (1 + (scratch.size() / kRanksPerBucket)));
  std::vector<std::int64_t> next(2 + (bound >> shift));
  Random stream = random;
  for (std::int64_t& rank : scratch) {
    rank = stream.below(bound);
    ++next[1 + (rank >> shift)];
  }
  random = stream;
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (const std::int64_t rank : scratch) {
    ranks[next[rank >> shift]++] = rank;
  }
}

/// The `count` cells with the largest values among those offered, on any device.
class LargestOnDevice {
 public:
  LargestOnDevice(std::int64_t count, const at::TensorOptions& options)
      : count_(count),
        values_(at::empty({0}, options)),
        cells_(at::empty({0}, options.dtype(at::kLong))) {}

  void offer(const at::Tensor& values, std::int64_t first_cell) {
    const auto [best, places] = values.topk(std::min(count_, values.numel()), 0, true, false);
    const at::Tensor merged = at::cat({values_, best});
    const auto [kept, order] = merged.topk(std::min(count_, merged.numel()), 0, true, false);
    values_ = kept;
    cells_ = at::cat({cells_, places + first_cell}).index_select(0, order);
  }

  at::Tensor cells() const { return cells_; }

 private:
  std::int64_t count_;
  at::Tensor values_;
  at::Tensor cells_;
};

/// The same for float32 on the CPU, where nearly every cell can be dismissed by one comparison.
class LargestOnCpu {
 public:
  explicit LargestOnCpu(std::int64_t count) : count_(count) {}

  void offer(const at::Tensor& values, std::int64_t first_cell) {
    const std::span offered(values.const_data_ptr<float>(), values.numel());
    const auto qualifies = [this](float value) { return value > bar_; };
    for (auto at = offered.begin();
         (at = std::find_if(at, offered.end(), qualifies)) != offered.end(); ++at) {
      kept_.push_back({*at, first_cell + (at - offered.begin())});
      if (std::ssize(kept_) > 2 * count_) {
        prune();
      }
    }
  }

  at::Tensor cells() {
    prune();
    std::vector<std::int64_t> cells(kept_.size());
    std::ranges::transform(kept_, cells.begin(), &Cell::number);
    return at::tensor(cells, at::kLong);
  }

 private:
  struct Cell {
    float value;
    std::int64_t number;
  };

  void prune() {
    if (std::ssize(kept_) > count_) {
      std::ranges::nth_element(kept_, kept_.begin() + count_, std::greater(), &Cell::value);
      bar_ = kept_[count_].value;
      kept_.resize(count_);
    }
  }

  std::int64_t count_;
  float bar_ = -std::numeric_limits<float>::infinity();
  std::vector<Cell> kept_;
};

}  // namespace

std::vector<Index> warm_nodes(const Study& study, Side side) {
  std::vector<Index> nodes;
  for (Index node = 0; node < study.nodes(side).size(); ++node) {
    if (study.partners(side).degree(node) > 0) {
      nodes.push_back(node);
    }
  }
  return nodes;
}

// The unknown cell of rank r is r plus the number of links before it, which is the number of links
// with at most r unknown cells before them. So no draw is ever rejected, however dense the links.
UniformNegatives::UniformNegatives(const Study& study, Random random, at::Device device)
    : random_(random), generator_(make_generator(random, device)) {
  const std::vector<Index> rows = warm_nodes(study, Side::Rows);
  const std::vector<Index> columns = warm_nodes(study, Side::Columns);
  warm_ = PairIndex{to_tensor(rows), to_tensor(columns)}.to(device);

  std::vector<std::int64_t> before = excluded_cells(rows, columns, study.partners(Side::Rows));
  for (std::int64_t link = 0; link < std::ssize(before); ++link) {
    before[link] -= link;
  }
  available_ = (std::ssize(rows) * std::ssize(columns)) - std::ssize(before);
  before.push_back(std::numeric_limits<std::int64_t>::max());
  unknown_before_ = at::tensor(before, at::kLong).to(device);

  constexpr std::int64_t kStretchesPerLink = 8;
  guide_shift_ =
      std::bit_width<std::uint64_t>(available_ / (kStretchesPerLink * std::ssize(before)));
  for (std::int64_t rank = 0, links = 0; rank < available_;
       rank += std::int64_t{1} << guide_shift_) {
    while (before[links] <= rank) {
      ++links;
    }
    guide_.push_back(links);
  }
}

PairIndex UniformNegatives::draw(std::int64_t count) {
  if (available_ == 0) {
    return to_tensor(std::span<const Pair>()).to(unknown_before_.device());
  }
  if (unknown_before_.is_cpu()) {
    return draw_on_cpu(count);
  }
  const at::Tensor ranks = at::randint(available_, {count}, generator_, unknown_before_.options());
  return pairs_at(
      ranks + at::searchsorted(unknown_before_, ranks, /*out_int32=*/false, /*right=*/true), warm_);
}

PairIndex UniformNegatives::draw_on_cpu(std::int64_t count) {
  PairIndex drawn{at::empty({count}, at::kLong), at::empty({count}, at::kLong)};
  auto* rows = drawn.rows.data_ptr<std::int64_t>();
  auto* columns = drawn.columns.data_ptr<std::int64_t>();
  const auto* before = unknown_before_.const_data_ptr<std::int64_t>();
  const auto* warm_rows = warm_.rows.const_data_ptr<std::int64_t>();
  const auto* warm_columns = warm_.columns.const_data_ptr<std::int64_t>();
  const std::int64_t width = warm_.columns.size(0);
  write_ranks_roughly_sorted(random_, available_, std::span(columns, count), rows);
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t rank = rows[i];
    std::int64_t links = guide_[rank >> guide_shift_];
    while (before[links] <= rank) {
      ++links;
    }
    rows[i] = warm_rows[(rank + links) / width];
    columns[i] = warm_columns[(rank + links) % width];
  }
  return drawn;
}

FarthestNegatives::FarthestNegatives(std::span<const Index> rows, std::span<const Index> columns,
                                     const Adjacency& excluded, at::Device device)
    : nodes_(PairIndex{to_tensor(rows), to_tensor(columns)}.to(device)),
      block_rows_(nodes_per_block(std::ssize(columns))) {
  const std::vector<std::int64_t> cells = excluded_cells(rows, columns, excluded);
  const std::int64_t all_cells = std::ssize(rows) * std::ssize(columns);
  const std::int64_t block_cells = block_rows_ * std::ssize(columns);
  available_ = all_cells - std::ssize(cells);
  for (std::int64_t start = 0; start < all_cells; start += block_cells) {
    const std::vector in_block(std::ranges::lower_bound(cells, start),
                               std::ranges::lower_bound(cells, start + block_cells));
    excluded_.push_back((at::tensor(in_block, at::kLong) - start).to(device));
  }
}

PairIndex FarthestNegatives::find(const Embeddings& embeddings, const PairIndex& links,
                                  FarthestRule rule, std::int64_t count) const {
  const at::Tensor all_rows = embeddings.rows.detach();
  const at::Tensor all_columns = embeddings.columns.detach();
  at::Tensor rows = all_rows.index_select(0, nodes_.rows);
  const at::Tensor columns = all_columns.index_select(0, nodes_.columns);
  if (rule == FarthestRule::FromMean) {
    const PairIndex ends = links.to(rows.device());
    rows =
        rows -
        (all_rows.index_select(0, ends.rows) - all_columns.index_select(0, ends.columns)).mean(0);
  }
  // |r - c|^2 = [r, |r|^2, 1] . [-2c, 1, |c|^2], so one product gives the distances.
  const at::Tensor row_squares = rows.square().sum(1, true);
  const at::Tensor column_squares = columns.square().sum(1, true);
  const at::Tensor left = at::cat({rows, row_squares, at::ones_like(row_squares)}, 1);
  const at::Tensor right =
      at::cat({columns * -2, at::ones_like(column_squares), column_squares}, 1).t().contiguous();

  const auto search = [&](auto largest) {
    for (std::int64_t block = 0; block < std::ssize(excluded_); ++block) {
      const at::Tensor part = left.slice(0, block * block_rows_, (block + 1) * block_rows_);
      const at::Tensor squared = dense_product(part, right).view(-1);
      squared.index_fill_(0, excluded_[block], -std::numeric_limits<double>::infinity());
      largest.offer(squared, block * block_rows_ * columns.size(0));
    }
    return pairs_at(largest.cells(), nodes_);
  };
  count = std::min(count, available_);
  return has_kernels(left) ? search(LargestOnCpu(count))
                           : search(LargestOnDevice(count, left.options()));
}

}  // namespace hgcn
