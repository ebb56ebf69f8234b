#pragma once

#include <string>
#include <vector>

#include "hgcn/core/setting.hpp"
#include "hgcn/io/files.hpp"
#include "hgcn/io/frame.hpp"
#include "hgcn/ops/node2vec.hpp"

namespace hgcn {

/// One vector for each named node.
struct NodeVectors {
  std::vector<std::string> ids;
  int width = 0;
  /// Nodes x width, row-major.
  std::vector<float> values;
};

/// node2vec on a lone edge list. `edges` is a file's entry as in a config. Throws `InputError`.
NodeVectors embed(const Setting& edges, const Node2vecOptions& options = {},
                  const Context& context = {}, const Frames& frames = {});

/// Writes and commits the word2vec text format. White space separates its fields, so in an
/// identifier it becomes `_`, with a note. Throws `InputError` if two identifiers would then be the
/// same.
void write_word2vec(const NodeVectors& vectors, AtomicFile& file, const Context& context = {});

}  // namespace hgcn
