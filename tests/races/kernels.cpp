// Gives each threaded kernel enough work to use every thread. tests/races/run builds it.
#include <numeric>

#include "../../libhgcn/src/ops/skipgram.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/core/parallel.hpp"
#include "hgcn/core/random.hpp"
#include "hgcn/ops/tiled_matrix.hpp"

namespace {

// Low numbers are hubs, so that shards have many rows in common.
hgcn::Adjacency skewed_graph(hgcn::Index nodes, int edges) {
  hgcn::Random random;
  std::vector<hgcn::Pair> pairs(edges);
  for (hgcn::Pair& pair : pairs) {
    pair.row = random.below(nodes);
    pair.column = random.below(pair.row + 1);
  }
  return hgcn::Adjacency::undirected(pairs, nodes);
}

bool nested_loops_pass_on_failures() {
  constexpr int kPieces = 64;
  std::vector<int> cells(kPieces * kPieces);
  try {
    hgcn::parallel_for(kPieces, [&](std::int64_t outer) {
      hgcn::parallel_for(kPieces, [&](std::int64_t inner) { ++cells[outer * kPieces + inner]; });
      if (outer >= kPieces / 2) {
        throw hgcn::Cancelled();
      }
    });
  } catch (const hgcn::Cancelled&) {
    return std::reduce(cells.begin(), cells.end()) > kPieces * kPieces / 2;
  }
  return false;
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape)
  constexpr int kWidth = 40;
  const hgcn::Adjacency graph = skewed_graph(8000, 100'000);
  hgcn::train_skipgram(graph, {.dimensions = kWidth, .walks = 2, .length = 20, .q = 2}, {});

  const std::vector<float> dense(graph.rows() * kWidth, 1);
  std::vector<float> product(dense.size());
  // As one piece, so that the other threads are invited to it.
  hgcn::run_as_piece([&] {
    hgcn::TiledMatrix(graph, std::vector<float>(graph.entries(), 1))
        .multiply(dense.data(), kWidth, product.data());
    skewed_graph(500, 300'000).transposed();
  });
  return product[0] == graph.degree(0) && nested_loops_pass_on_failures() ? 0 : 1;
}
