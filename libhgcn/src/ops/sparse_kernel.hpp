#pragma once

#include "hgcn/ops/tiled_matrix.hpp"

namespace hgcn {

/// The tile's share of `out = matrix x dense`, both row-major and `width` wide. The start of the
/// `next` tile is fetched meanwhile.
void multiply_tile(const TiledMatrix::Tile& tile, const TiledMatrix::Tile& next, const float* dense,
                   std::int64_t width, float* out);

}  // namespace hgcn
