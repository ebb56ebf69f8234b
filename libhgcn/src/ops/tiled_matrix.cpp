#include "hgcn/ops/tiled_matrix.hpp"

#include <algorithm>
#include <utility>

#include "hgcn/core/parallel.hpp"
#include "ops/sparse_kernel.hpp"

namespace hgcn {
namespace {

// 400 kB of dense rows, at the usual width of 32.
constexpr std::int64_t kPanelColumns = 3200;
// Each part of a row costs a visit to the result, so a very sparse matrix gets wider panels.
constexpr std::int64_t kShortestMeanPart = 10;
// Longer parts are split, so that a hub does not pad its group.
constexpr int kLongestPart = 64;
constexpr std::int64_t kTileEntries = 1 << 12;
constexpr std::int64_t kMultipliesPerThread = 1 << 20;

// Consecutive entries of one row.
struct Part {
  Index row;
  int length;
  std::int64_t first_entry;
};

TiledMatrix::Tile make_tile(std::vector<Part>& parts, std::span<const Index> columns,
                            std::span<const float> values, std::span<std::uint8_t> begun) {
  constexpr int kRows = TiledMatrix::kGroupRows;
  std::ranges::stable_sort(parts, std::greater(), &Part::length);
  while (parts.size() % kRows != 0) {
    parts.push_back({parts.back().row, 0, parts.back().first_entry});
  }
  TiledMatrix::Tile tile;
  tile.groups.resize(parts.size() / kRows);
  std::size_t entries = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    TiledMatrix::Group& group = tile.groups[i / kRows];
    group.rows[i % kRows] = parts[i].row;
    group.length = std::max<int>(group.length, parts[i].length);
    entries += group.length;
    group.continued |= std::exchange(begun[parts[i].row], 1) << (i % kRows);
  }
  tile.entries.reserve(entries);
  for (std::size_t group = 0; group < tile.groups.size(); ++group) {
    for (int i = 0; i < tile.groups[group].length; ++i) {
      for (const Part& part : std::span(parts).subspan(group * kRows, kRows)) {
        // Padding names one of the row's own columns, so that another's infinity cannot reach it.
        const std::int64_t entry = part.first_entry + (i < part.length ? i : 0);
        tile.entries.push_back({columns[entry], i < part.length ? values[entry] : 0});
      }
    }
  }
  return tile;
}

}  // namespace

TiledMatrix::TiledMatrix(const Adjacency& pattern, std::span<const float> values) {
  const std::vector<std::int64_t>& offsets = pattern.offsets();
  const std::vector<Index>& columns = pattern.targets();
  panels_ = 1 + std::min(pattern.columns() / kPanelColumns,
                         pattern.entries() / (kShortestMeanPart * (pattern.rows() + 1)));
  const std::int64_t panel_columns = 1 + (pattern.columns() / panels_);
  std::vector<Index> band_rows = {0};
  for (Index end = 1; end <= pattern.rows(); ++end) {
    if (end == pattern.rows() ||
        offsets[end] - offsets[band_rows.back()] >= kTileEntries * panels_) {
      band_rows.push_back(end);
    }
  }
  empty_rows_.resize(band_rows.size() - 1);
  tiles_.resize((band_rows.size() - 1) * panels_);
  std::vector<std::uint8_t> begun(pattern.rows());
  parallel_for(std::ssize(band_rows) - 1, [&](std::int64_t band) {
    std::vector<std::vector<Part>> parts(panels_);
    for (Index row = band_rows[band]; row < band_rows[band + 1]; ++row) {
      if (pattern.degree(row) == 0) {
        empty_rows_[band].push_back(row);
      }
      for (std::int64_t entry = offsets[row]; entry < offsets[row + 1];) {
        const std::int64_t panel = columns[entry] / panel_columns;
        const auto first = columns.begin() + entry;
        const auto limit = first + std::min<std::int64_t>(kLongestPart, offsets[row + 1] - entry);
        const int length = std::lower_bound(first, limit, (panel + 1) * panel_columns) - first;
        parts[panel].push_back({row, length, entry});
        entry += length;
      }
    }
    for (std::int64_t panel = 0; panel < panels_; ++panel) {
      tiles_[(band * panels_) + panel] = make_tile(parts[panel], columns, values, begun);
    }
  });
}

void TiledMatrix::multiply(const float* dense, std::int64_t width, float* out) const {
  const std::int64_t bands = std::ssize(empty_rows_);
  // Each piece reads every panel, so there are no more pieces than threads. No sum depends on them.
  const std::int64_t worthwhile =
      1 + (std::ssize(tiles_) * kTileEntries * width / kMultipliesPerThread);
  const std::int64_t pieces = std::min<std::int64_t>({threads_at_hand(), bands, worthwhile});
  parallel_for(pieces, [&](std::int64_t piece) {
    const std::int64_t first = bands * piece / pieces;
    const std::int64_t last = bands * (piece + 1) / pieces;
    for (std::int64_t band = first; band < last; ++band) {
      for (const Index row : empty_rows_[band]) {
        std::fill_n(out + (row * width), width, 0.0F);
      }
    }
    for (std::int64_t panel = 0; panel < panels_; ++panel) {
      for (std::int64_t band = first; band < last; ++band) {
        const Tile& next = tiles_[(std::min(band + 1, last - 1) * panels_) + panel];
        multiply_tile(tiles_[(band * panels_) + panel], next, dense, width, out);
      }
    }
  });
}

}  // namespace hgcn
