#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hgcn/data/side_data.hpp"
#include "hgcn/io/table.hpp"

namespace hgcn {

/// One row of a list of pairs.
struct ListedPair {
  /// The index of an end that the study does not have.
  static constexpr Index kUnknown = -1;

  Pair pair;
  /// The two ends as they were written.
  std::string row;
  std::string column;
  std::int64_t line = 0;
  /// The cells of `PairListOptions::further`, trimmed; empty where a column is absent.
  std::vector<std::string> further;

  bool known() const { return pair.row != kUnknown && pair.column != kUnknown; }
};

struct PairList {
  /// What messages call the file.
  std::string file;
  /// In the file's order, repeats included.
  std::vector<ListedPair> rows;
};

struct PairListOptions {
  /// The headers of other columns to read, such as "fold".
  std::vector<std::string> further;
  /// Whether a miRNA that is no node stands for its relative, if it has exactly one.
  bool stems = false;
};

/// Reads pairs of a study's nodes, by identifier or display name. Without `columns:`, each end is
/// taken from whichever column names most of its nodes. `NodeIndex::why_not` explains an unknown
/// end. Throws `InputError`.
PairList read_pair_list(const Setting& source, const SideData& side_data,
                        const InputPlace& place = {}, const PairListOptions& options = {});

}  // namespace hgcn
