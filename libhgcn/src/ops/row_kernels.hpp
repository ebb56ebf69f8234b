#pragma once

#include <cstdint>

// Bare float32 kernels, vectorised for the CPU they run on. Their callers validate the arguments.
namespace hgcn {

/// Pairs of rows of two matrices that are both `width` wide.
struct RowPairs {
  const float* left;
  const float* right;
  std::int64_t width;
  const std::int64_t* left_rows;
  const std::int64_t* right_rows;
  std::int64_t count;
};

/// The dot product of each pair.
void write_pair_dots(const RowPairs& pairs, float* out);

/// Adds the gradients of `write_pair_dots` to `left` and `right`, in the order of the pairs.
void add_pair_gradients(const RowPairs& pairs, const float* gradient, float* left, float* right);

/// The product of each pair, number by number: `count` rows.
void write_pair_products(const RowPairs& pairs, float* out);

/// Replaces each value `x` by `x / (1 + e^-x)`. `slopes`, unless it is null, gets the derivatives.
void apply_silu(float* values, std::int64_t count, float* slopes);

/// A row whose squares sum to less is scaled as if they summed to this.
constexpr float kSmallestSquare = 1e-12F;

struct RowsView {
  const float* values;
  std::int64_t rows;
  std::int64_t width;
};

/// Each row scaled to unit length.
void write_unit_rows(const RowsView& matrix, float* out);

/// The gradient with respect to `matrix`, from the `gradient` of its unit rows.
void write_unit_row_gradients(const RowsView& matrix, const float* gradient, float* out);

}  // namespace hgcn
