#pragma once

#include <cstdint>

// Bare float32 kernels, vectorised for the CPU they run on. Their callers validate the arguments.
namespace hgcn::kernels {

struct CsrView {
  const std::int32_t* offsets;
  const std::int32_t* columns;
  const float* values;
};

/// Rows [begin, end) of `matrix x dense`, where `dense` and `out` are `width` wide.
void sparse_rows(const CsrView& matrix, const float* dense, std::int64_t width, std::int64_t begin,
                 std::int64_t end, float* out);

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
void pair_dots(const RowPairs& pairs, float* out);

/// Adds the gradients of `pair_dots` to `left` and `right`, in the order of the pairs.
void add_pair_gradients(const RowPairs& pairs, const float* gradient, float* left, float* right);

}  // namespace hgcn::kernels
