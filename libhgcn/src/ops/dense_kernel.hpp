#pragma once

#include <cstdint>

namespace hgcn {

/// A float32 matrix with any strides, so that a transpose is a view too.
struct StridedView {
  const float* values;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t row_stride;
  std::int64_t column_stride;

  const float* at(std::int64_t row, std::int64_t column) const {
    return values + (row * row_stride) + (column * column_stride);
  }
};

/// `out = start + left x right`, where the last three are row-major and `width` wide, and `start`
/// may be null. With `rectify`, negative results become 0. Each cell is summed in one fixed order.
struct DenseProduct {
  StridedView left;
  const float* right;
  const float* start = nullptr;
  float* out;
  std::int64_t width;
  bool rectify = false;
  /// Whether `start` is a single row, which serves for all.
  bool one_start_row = false;
};

/// `left` must have at least one column.
void multiply(const DenseProduct& product);

}  // namespace hgcn
