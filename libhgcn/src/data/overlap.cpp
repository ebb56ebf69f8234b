#include "data/overlap.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hgcn/core/text.hpp"
#include "hgcn/io/cells.hpp"

namespace hgcn {

void require_overlap(const std::string& file, const IdentifierColumn& column, const Join& join,
                     const Nodes& nodes, const std::string& owner, ReadSummary& summary) {
  if (column.size() == 0) {
    summary.problems.push_back(fmt::format(
        "{} names no {} in any row; choose its columns with `columns:`.", file, nodes.type));
    return;
  }
  std::vector<std::string> theirs;
  std::int64_t matched = 0;
  for (Index code = 0; code < column.size(); ++code) {
    matched += join.nodes.degree(code) > 0;
    if (join.nodes.degree(code) == 0 && theirs.size() < Tally::kExamples) {
      const auto names = column.names(code);
      theirs.push_back(printable(names.empty() ? column.spelling(code) : names.front().spelling));
    }
  }
  // A whole database covers most nodes and a hand-made list matches with most rows: both are sound.
  constexpr double kNextToNone = 0.05;
  if (matched > kNextToNone * column.size()) {
    return;
  }
  const std::set<Index> reached(join.nodes.targets().begin(), join.nodes.targets().end());
  if (reached.size() > kNextToNone * nodes.size()) {
    return;
  }
  std::vector<std::string> ours;
  for (Index node = 0; node < nodes.size() && ours.size() < Tally::kExamples; ++node) {
    ours.push_back(printable(nodes.ids[node]));
  }
  summary.problems.push_back(
      fmt::format("{0} matches {1} of the {2} {3} nodes of {4}. It has '{5}', where {4} has '{6}'. "
                  "Choose its columns with `columns:`, or translate its identifiers with `map:`.",
                  file, reached.size(), with_commas(nodes.size()), nodes.type, owner,
                  fmt::join(theirs, "', '"), fmt::join(ours, "', '")));
}

void require_shared_nodes(const std::string& type, std::span<const PairRows> networks,
                          ReadSummary& summary) {
  std::vector<std::pair<const PairRows*, Side>> uses;
  for (const PairRows& rows : networks) {
    for (const Side side : std::span(kSides).first(rows.undirected() ? 1 : 2)) {
      if (rows.end(side).type() == type) {
        uses.emplace_back(&rows, side);
      }
    }
  }
  if (uses.size() < 2) {
    return;
  }
  // The type's own network is the measure if it has one. Short lists may differ by chance.
  constexpr Index kFewestCompared = 20;
  const auto rank = [](const auto& use) {
    return std::pair(use.first->undirected(), use.first->end(use.second).size());
  };
  const auto [base, base_side] = std::ranges::max(uses, {}, rank);
  const IdentifierColumn& base_column = base->end(base_side);
  std::vector<const Name*> names;
  base_column.add_all_names(names);
  const Nodes nodes = make_nodes(base_column.type(), names);
  const NodeIndex index(nodes);
  for (const auto& [rows, side] : uses) {
    const IdentifierColumn& column = rows->end(side);
    if (rows != base && (base->undirected() || column.size() >= kFewestCompared)) {
      require_overlap(rows->file, column, column.join(index, Stems::Ignored), nodes, base->file,
                      summary);
    }
  }
}

}  // namespace hgcn
