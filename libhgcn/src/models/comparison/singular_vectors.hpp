#pragma once

#include "hgcn/models/model.hpp"

namespace hgcn {

/// The leading part of `A = U diag(values) V'`, in double precision and largest first.
struct SingularVectors {
  at::Tensor values;
  /// `U` and `V`. A node without links has exact zeros.
  Embeddings vectors;
};

/// Up to `rank` singular values of the study's links that exceed `floor`, by subspace iteration on
/// the smaller side. Memory is linear in the nodes.
SingularVectors singular_vectors(const Study& study, int rank, double floor,
                                 const FitContext& context);

}  // namespace hgcn
