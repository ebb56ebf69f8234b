#pragma once

#include <string>
#include <vector>

#include "hgcn/data/adjacency.hpp"
#include "hgcn/data/summary.hpp"
#include "hgcn/io/table.hpp"

namespace hgcn {

/// An undirected graph on its own, outside any study.
struct EdgeList {
  /// As first spelled, in the sorted order of their normal forms.
  std::vector<std::string> ids;
  /// Each edge in both directions.
  Adjacency graph;
  FileSummary summary;
};

/// Reads a file's entry as it would stand under `networks`, without `types`. Throws `InputError`.
EdgeList read_edge_list(const Setting& source, const InputPlace& place = {});

}  // namespace hgcn
