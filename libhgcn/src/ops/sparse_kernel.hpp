#pragma once

#include "hgcn/ops/tiled_matrix.hpp"

namespace hgcn {

/// `out += tile x dense`, both row-major and `width` wide.
void add_tile_product(const TiledMatrix::Tile& tile, const float* dense, std::int64_t width,
                      float* out);

}  // namespace hgcn
