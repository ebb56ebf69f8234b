#pragma once

#include <vector>

#include "hgcn/ops/node2vec.hpp"

namespace hgcn {

/// What `node2vec` returns, computed afresh.
std::vector<float> train_skipgram(const Adjacency& graph, const Node2vecOptions& options,
                                  const Context& context);

}  // namespace hgcn
