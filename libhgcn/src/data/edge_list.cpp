#include "hgcn/data/edge_list.hpp"

#include "data/pair_rows.hpp"
#include "hgcn/core/error.hpp"

namespace hgcn {

EdgeList read_edge_list(const Setting& source, const InputPlace& place) {
  Reading reading{place};
  PairRows rows = read_pair_rows(source, {"node", "node"}, false, reading);
  std::vector<const Name*> names;
  rows.ends[0]->add_all_names(names);
  Nodes nodes = make_nodes("node", names);
  const JoinedEnd ends{nodes, rows.ends[0]->join(NodeIndex(nodes), Stems::Ignored)};
  const Edges edges = make_edges(rows, ends, ends);
  if (edges.pairs.empty()) {
    throw InputError(rows.file + ": none of its rows gives an edge; check `columns:`");
  }
  for (const std::string& warning : reading.summary.warnings) {
    place.context.note(warning);
  }
  Adjacency graph = Adjacency::undirected(edges.pairs, nodes.size());
  return {std::move(nodes.ids), std::move(graph),
          summarize(source, rows.file, rows.account, rows.fates)};
}

}  // namespace hgcn
