#pragma once

#include "hgcn/ops/tensors.hpp"

// Differentiable operations on the rows of matrices.
namespace hgcn {

/// `left[pairs.rows[i]] . right[pairs.columns[i]]` for each pair: chosen cells of `left right'`,
/// without the rest. Throws `Error` if the widths differ or, on the CPU, an index is out of range.
at::Tensor pair_dots(const at::Tensor& left, const at::Tensor& right, const PairIndex& pairs);

/// `left[pairs.rows[i]] * right[pairs.columns[i]]` for each pair, [pairs, width]. Throws as above.
at::Tensor pair_products(const at::Tensor& left, const at::Tensor& right, const PairIndex& pairs);

/// Each row scaled to unit length. A row of zeros stays as it is.
at::Tensor unit_rows(const at::Tensor& matrix);

}  // namespace hgcn
