#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/identifier_column.hpp"

namespace hgcn {

/// A kind of text that nodes have, and how a table gives it.
struct TextKind {
  WantedColumn column;
  /// The texts in one cell, in their normal form. Throws `InputError`, without a place.
  std::vector<std::string> (*parse)(std::string_view cell);
};
const TextKind& name_texts();
const TextKind& sequence_texts();
const TextKind& ontology_texts();
const TextKind& group_texts();

/// Adds a table's texts to `lists`, which then holds a sorted, distinct list for each node.
void read_texts(const Setting& source, const TextKind& kind, const NodeIndex& index,
                TextLists& lists, Reading& reading);

/// Display names, one a node: the first that the table gives for its identifier.
void read_names(const Setting& source, const NodeIndex& index, std::vector<std::string>& names,
                Reading& reading);

/// A missing value becomes the mean of its column. A node that several rows reach, through a map
/// or its miRNA stem, has their mean.
Features read_features(const Setting& source, const NodeIndex& index, Reading& reading);

/// A `nodes` file: identifiers, with or without display names.
struct NodeList {
  NodeList(const Setting& entry, const std::string& type, Reading& reading);

  /// Gives its display names to those of its nodes that `index` has, and accounts for its rows.
  void finish(const NodeIndex& index, std::vector<std::string>& names, Reading& reading);

  Setting source;
  IdentifierColumn identifiers;
  std::string file;
  TableAccount account;
  RowFates fates;
  std::vector<std::pair<Index, std::string>> rows;
};

}  // namespace hgcn
