#pragma once

#include <string>
#include <vector>

#include "hgcn/data/side_data.hpp"
#include "hgcn/io/table.hpp"

namespace hgcn {

struct DescribedNode {
  NewNode node;
  /// Sentences on what could not be matched, or was filled in.
  std::vector<std::string> notes;
};

/// Reads what is known of a node on `side` that is not in the study. `given` is a map of:
///
/// - `id`: what to call it.
/// - `genes` or `targets`: its neighbours in the one network that joins its type to a further type.
///   If there are several, each type's own name is the key.
/// - `profile`: a number for each of its type's features, in a row or a column. They are placed by
///   name if the file labels them as the study does, and otherwise taken in the study's order.
/// - `sequence`, `ontology` (tree numbers) and `groups`.
///
/// Each value is a list of plain values, or a file's entry. For the last three, a lone value that
/// names no file or frame is a plain value. Throws `InputError` if nothing is given, if the study
/// has no data of a given kind, or if none of the neighbours is known.
DescribedNode read_new_node(const Setting& given, const SideData& side_data, Side side,
                            const InputPlace& place = {});

}  // namespace hgcn
