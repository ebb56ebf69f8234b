#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "data/identifier_column.hpp"

namespace hgcn {

/// The rows of a table of pairs, as codes of their spellings, before any node has an index.
struct PairRows {
  Setting source;
  std::string file;
  TableAccount account;
  RowFates fates;
  /// One and the same if both ends are of one type.
  std::array<std::shared_ptr<IdentifierColumn>, 2> ends;
  std::vector<Pair> pairs;
  /// Empty, or one a pair.
  std::vector<double> dates;
  /// Whether names count as nodes even without a pair, as those of a matrix do.
  bool names_are_nodes = false;

  const IdentifierColumn& end(Side side) const { return *ends[side == Side::Rows ? 0 : 1]; }
  bool undirected() const { return ends[0] == ends[1]; }
};

/// Reads an edge list or, with `format: matrix`, a 0/1 matrix. If `types` is empty, the header
/// gives them. `dated` allows the option `date`.
PairRows read_pair_rows(const Setting& source, std::vector<std::string> types, bool dated,
                        Reading& reading);

/// What one end of some rows is joined to.
struct JoinedEnd {
  const Nodes& nodes;
  Join join;
  /// For each spelling, whether `require:` is why it has no node. Empty if none is.
  std::vector<bool> excluded;
};

/// Distinct, sorted pairs of nodes.
struct Edges {
  std::vector<Pair> pairs;
  /// The earliest of each pair; empty if the rows have no dates.
  std::vector<double> dates;
};

/// Turns the rows into edges and completes their fates. Undirected edges have `row <= column`.
Edges make_edges(PairRows& rows, const JoinedEnd& first, const JoinedEnd& second);

}  // namespace hgcn
