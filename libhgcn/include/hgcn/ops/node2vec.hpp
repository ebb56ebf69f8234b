#pragma once

#include <vector>

#include "hgcn/core/context.hpp"
#include "hgcn/data/adjacency.hpp"

namespace hgcn {

struct Node2vecOptions {
  int dimensions = 128;
  int walks = 10;
  int length = 80;
  double p = 1;
  double q = 1;
  int window = 10;
  int negatives = 5;
  int passes = 1;

  void declare(OptionTable& table);
};

/// node2vec embeddings (Grover and Leskovec 2016) of a symmetric graph: nodes x dimensions,
/// row-major, not normalised; zeros for an isolated node. They depend only on the graph, the
/// options and `context.seed`, and are kept under a checksum of those in `context.cache_folder()`.
std::vector<float> node2vec(const Adjacency& graph, const Node2vecOptions& options,
                            const Context& context);

}  // namespace hgcn
