#pragma once

#include "hgcn/ops/sparse.hpp"

// The operators of spectral graph convolutions. Each takes a symmetric graph, as neighbour lists or
// as a COO tensor of edge weights, and throws `Error` if it is not square. `D` holds its degrees,
// and `D^-1/2` is 0 for an isolated node.
namespace hgcn {

/// `D^-1/2 A D^-1/2`.
SparseMatrix normalised_adjacency(const WeightedMatrix& graph);

/// The same of `A + I` (HGCNMDA equation 1).
SparseMatrix gcn_operator(const WeightedMatrix& graph);

/// `2 L / lambda_max - I` for `L = I - D^-1/2 A D^-1/2` (HGCNMDA equations 3 and 6). The largest
/// eigenvalue comes from power iteration.
SparseMatrix chebyshev_operator(const WeightedMatrix& graph);

}  // namespace hgcn
