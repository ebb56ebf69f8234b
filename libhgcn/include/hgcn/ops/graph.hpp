#pragma once

#include "hgcn/ops/sparse.hpp"

// The operators of spectral graph convolutions. Each takes a symmetric graph, as neighbour lists or
// as a COO tensor of edge weights, and throws `Error` if it is not square. `D` holds its degrees,
// and `D^-1/2` is 0 for an isolated node.
namespace hgcn {

/// `I + D^-1/2 A D^-1/2` (GCLMI equation 7).
SparseMatrix first_order_operator(const WeightedMatrix& graph);

/// `D^-1/2 A D^-1/2` of `A + I` (HGCNMDA equation 1).
SparseMatrix gcn_operator(const WeightedMatrix& graph);

/// `2 L / lambda_max - I` for `L = I - D^-1/2 A D^-1/2` (HGCNMDA equations 3 and 6). The largest
/// eigenvalue comes from Lanczos's method, which is power iteration made to converge sooner.
SparseMatrix chebyshev_operator(const WeightedMatrix& graph);

}  // namespace hgcn
