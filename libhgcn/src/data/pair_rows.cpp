#include "data/pair_rows.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/memory_hints.hpp"
#include "data/grouping.hpp"
#include "data/known_pairs.hpp"
#include "data/sort_pairs.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/core/memory.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/cells.hpp"
#include "hgcn/io/limits.hpp"

namespace hgcn {
namespace {

bool is_matrix(const Setting& source) {
  const Setting format = file_option(source, "format");
  if (format.given() && format.text() != "matrix" && format.text() != "list") {
    format.fail("expected list or matrix");
  }
  return format.given() && format.text() == "matrix";
}

std::vector<std::string> types_in_header(const Table& table) {
  const std::string first = lower_case(table.header(0));
  const std::string second = lower_case(table.header(1));
  if (first.empty() || second.empty() || first == second || !is_text(first + second)) {
    return {"row", "column"};
  }
  return {first, second};
}

void make_room(PairRows& rows, std::int64_t more, const Table& table) {
  const std::int64_t kept = std::ssize(rows.pairs);
  if (kept + more > limits::kPairs) {
    table.fail(0, fmt::format("more pairs than the limit of {}; keep fewer rows with `where:`",
                              with_commas(limits::kPairs)));
  }
  constexpr std::int64_t kFirstRoom = 1 << 20;
  const std::int64_t room = std::min(std::max(2 * (kept + more), kFirstRoom), limits::kPairs);
  if (kept > 0) {
    // Sorting takes as much again.
    require_memory(2.0 * room * sizeof(Pair),
                   fmt::format("{}:{}: reading on after {} pairs", table.name(), table.line(),
                               with_commas(kept)),
                   "keep fewer rows with `where:`");
  }
  std::vector<Pair> larger;
  reserve_on_huge_pages(larger, room);
  larger.assign(rows.pairs.begin(), rows.pairs.end());
  rows.pairs = std::move(larger);
}

/// False if there were none.
bool add_pairs(PairRows& rows, std::span<const Pair> pairs, const Table& table) {
  if (rows.pairs.size() + pairs.size() > rows.pairs.capacity()) {
    make_room(rows, std::ssize(pairs), table);
  }
  rows.pairs.insert(rows.pairs.end(), pairs.begin(), pairs.end());
  return !pairs.empty();
}

void add_pair(PairRows& rows, Pair pair, const Table& table) {
  add_pairs(rows, {&pair, 1}, table);
}

/// Reads dates, which are all numbers, such as years, or all days of the calendar.
class DateColumn {
 public:
  double read(const Table& table, std::size_t column) {
    const std::string_view cell = table.text(column);
    if (is_missing(cell)) {
      return NAN;
    }
    const auto day = parse_date(cell);
    const auto date = day ? day : parse_number(cell);
    if (!date || !std::isfinite(*date) || days_.value_or(day.has_value()) != day.has_value()) {
      table.fail(column, fmt::format("cannot place '{}' in time; write all dates as numbers, such "
                                     "as years, or all as in 2015-03-27",
                                     printable(cell)));
    }
    days_ = day.has_value();
    return *date;
  }

 private:
  std::optional<bool> days_;
};

void read_list(Table& table, PairRows& rows) {
  const bool dated = table.width() > 2;
  DateColumn dates;
  IdentifierColumn& first = *rows.ends[0];
  IdentifierColumn& second = *rows.ends[1];
  KnownPairs known(table, first.spellings(), second.spellings());
  while (table.next()) {
    const Index row = first.read(table, 0, rows.fates);
    const Index column = row == kNoCode ? kNoCode : second.read(table, 1, rows.fates);
    if (column != kNoCode) {
      add_pair(rows, {row, column}, table);
      if (dated) {
        rows.dates.push_back(dates.read(table, 2));
      }
    }
    while (!dated && add_pairs(rows, known.take(), table)) {
    }
  }
  rows.account = table.account();
}

bool holds_only_flags(const IdentifierColumn& column) {
  for (Index code = 0; code < column.size(); ++code) {
    if (column.key(code) != "0" && column.key(code) != "1") {
      return false;
    }
  }
  return column.size() > 0;
}

/// Read as a list, a matrix would quietly link every row to the nodes "0" and "1".
void refuse_unannounced_matrix(const Table& table, const PairRows& rows) {
  const IdentifierColumn& second = *rows.ends[1];
  if (holds_only_flags(second) && !table.header(1).empty() &&
      lower_case(table.header(1)) != lower_case(second.type()) &&
      !file_option(rows.source, "format").given() && !file_option(rows.source, "columns").given()) {
    throw InputError(
        fmt::format("{}: column '{}' holds only 0 and 1. If the table is a matrix, set `format: "
                    "matrix`; if not, name its `columns:`",
                    table.name(), printable(table.header(1))));
  }
}

bool is_link(const Table& table, std::size_t column) {
  if (table[column] == "0") {
    return false;
  }
  const std::string word = lower_case(table.text(column));
  const double value = word == "true" ? 1 : word == "false" ? 0 : table.number(column).value_or(0);
  if (value != 0 && value != 1) {
    table.fail(column, fmt::format("expected 0 or 1, got '{}'; give scores as a list with `where:`",
                                   printable(word)));
  }
  return value == 1;
}

void read_matrix(Table& table, PairRows& rows) {
  // The corner may say that the rows are of the second type.
  const bool transposed = lower_case(table.header(0)) == lower_case(rows.ends[1]->type());
  RowFates unnamed;
  std::vector<Index> columns = {kNoCode};
  table.show_header();
  for (std::size_t i = 1; i < table.width(); ++i) {
    columns.push_back(rows.ends[transposed ? 0 : 1]->read(table, i, unnamed));
  }
  std::int64_t ones = 0;
  while (table.next()) {
    const Index row = rows.ends[transposed ? 1 : 0]->read(table, 0, unnamed);
    for (std::size_t i = 1; i < table.width(); ++i) {
      if (!is_link(table, i)) {
        continue;
      }
      ++ones;
      if (row == kNoCode || columns[i] == kNoCode) {
        rows.fates.filtered.add([&] { return fmt::format("line {}: no name", table.line()); });
      } else {
        add_pair(rows, transposed ? Pair{columns[i], row} : Pair{row, columns[i]}, table);
      }
    }
  }
  rows.account = table.account();
  if (rows.account.rows > 2 && holds_only_flags(*rows.ends[transposed ? 1 : 0])) {
    throw InputError(table.name() +
                     ": a matrix needs names in its first column, but that holds only 0 and 1");
  }
  rows.fates.notes.push_back(fmt::format("a matrix of {} x {} cells; each 1 counts as a row",
                                         with_commas(rows.account.rows),
                                         with_commas(std::ssize(columns) - 1)));
  rows.account.rows = ones + rows.account.filtered.count;
  rows.names_are_nodes = true;
}

void count_loss(PairRows& rows, Pair row, const JoinedEnd& first, const JoinedEnd& second) {
  const Side side = first.join.nodes.degree(row.row) == 0 ? Side::Rows : Side::Columns;
  const std::vector<bool>& excluded = (side == Side::Rows ? first : second).excluded;
  const Index code = end_of(row, side);
  if (!excluded.empty() && excluded[code]) {
    rows.fates.filtered.add([&] { return rows.end(side).describe(code) + " fails `require:`"; });
  } else {
    rows.fates.unmatched.add([&] { return rows.end(side).describe(code); });
  }
}

Pair edge_of(Index from, Index to, bool undirected) {
  return undirected ? Pair{std::min(from, to), std::max(from, to)} : Pair{from, to};
}

void count_repeat(PairRows& rows, Pair edge, const JoinedEnd& first, const JoinedEnd& second) {
  rows.fates.merged.add([&] {
    return fmt::format("{} with {}", printable(first.nodes.ids[edge.row]),
                       printable(second.nodes.ids[edge.column]));
  });
}

/// Each spelling's node, or `kNoCode`; nothing if any spelling has several.
std::optional<std::vector<Index>> single_nodes(const Adjacency& join) {
  std::vector<Index> nodes(join.rows());
  for (Index code = 0; code < join.rows(); ++code) {
    if (join.degree(code) > 1) {
      return std::nullopt;
    }
    nodes[code] = join.degree(code) == 0 ? kNoCode : join[code].front();
  }
  return nodes;
}

/// The usual case, and that of the largest files: a row is one edge, so it is translated in place.
std::optional<Edges> edges_one_to_one(PairRows& rows, const JoinedEnd& first,
                                      const JoinedEnd& second) {
  const auto from = single_nodes(first.join.nodes);
  const auto to = single_nodes(second.join.nodes);
  if (!from || !to || !rows.dates.empty()) {
    return std::nullopt;
  }
  std::vector<Pair> pairs = std::move(rows.pairs);
  const bool undirected = rows.undirected();
  const auto is_lost = [&](Pair row) { return ((*from)[row.row] | (*to)[row.column]) < 0; };
  if (std::ranges::count(*from, kNoCode) + std::ranges::count(*to, kNoCode) > 0) {
    std::erase_if(pairs, [&](Pair row) {
      if (is_lost(row)) {
        count_loss(rows, row, first, second);
      }
      return is_lost(row);
    });
  }
  parallel_blocks(std::ssize(pairs), kEntriesPerPiece, [&](std::int64_t begin, std::int64_t end) {
    for (Pair& pair : std::span(pairs).subspan(begin, end - begin)) {
      pair = edge_of((*from)[pair.row], (*to)[pair.column], undirected);
    }
  });
  sort_pairs(pairs, first.nodes.size(), second.nodes.size());
  const auto repeats = [&](Pair edge, Pair next) {
    if (edge == next) {
      count_repeat(rows, edge, first, second);
    }
    return edge == next;
  };
  pairs.erase(std::unique(pairs.begin(), pairs.end(), repeats), pairs.end());
  return Edges{std::move(pairs)};
}

/// A row may give several edges, and counts as merged if it adds none.
Edges edges_one_to_many(PairRows& rows, const JoinedEnd& first, const JoinedEnd& second) {
  const auto each_edge = [&](Pair row, const auto& visit) {
    for (const Index from : first.join.nodes[row.row]) {
      for (const Index to : second.join.nodes[row.column]) {
        visit(edge_of(from, to, rows.undirected()));
      }
    }
  };
  double count = 0;
  for (const Pair row : rows.pairs) {
    count += 1.0 * first.join.nodes.degree(row.row) * second.join.nodes.degree(row.column);
  }
  if (count > limits::kPairs) {
    throw InputError(
        fmt::format("{}: its `map:` makes more pairs than the limit of {}; check the map's columns",
                    rows.file, with_commas(limits::kPairs)));
  }
  require_memory(2 * count * sizeof(Pair), "the pairs of " + rows.file,
                 "keep fewer rows with `where:`");
  Edges edges;
  edges.pairs.reserve(count);
  for (const Pair row : rows.pairs) {
    each_edge(row, [&](Pair edge) { edges.pairs.push_back(edge); });
  }
  sort_pairs(edges.pairs, first.nodes.size(), second.nodes.size());
  const Adjacency graph(edges.pairs, first.nodes.size(), second.nodes.size());
  edges.pairs = graph.pairs();
  edges.dates.assign(rows.dates.empty() ? 0 : edges.pairs.size(), NAN);
  std::vector<bool> seen(edges.pairs.size());
  for (std::size_t i = 0; i < rows.pairs.size(); ++i) {
    std::optional<Pair> last;
    bool adds = false;
    each_edge(rows.pairs[i], [&](Pair edge) {
      const auto at =
          &*std::ranges::lower_bound(graph[edge.row], edge.column) - graph.targets().data();
      last = edge;
      adds = adds || !seen[at];
      seen[at] = true;
      if (!rows.dates.empty()) {
        edges.dates[at] = std::fmin(edges.dates[at], rows.dates[i]);
      }
    });
    if (!last) {
      count_loss(rows, rows.pairs[i], first, second);
    } else if (!adds) {
      count_repeat(rows, *last, first, second);
    }
  }
  rows.pairs = std::vector<Pair>();
  return edges;
}

}  // namespace

PairRows read_pair_rows(const Setting& source, std::vector<std::string> types, bool dated,
                        Reading& reading) {
  const bool matrix = is_matrix(source);
  const bool typed = !types.empty();
  if (!typed) {
    types = {"row", "column"};
  }
  TableRequest request{.rest = matrix, .other_keys = {"types", "format", "map"}, .headed = matrix};
  for (const std::string& type : std::span(types).first(matrix ? 1 : 2)) {
    request.columns.push_back({.names = {type}, .nodes = true});
  }
  if (dated && !matrix) {
    request.column_keys = {"date"};
  }
  Table table(source, request, reading.place);
  if (!typed && !matrix) {
    types = types_in_header(table);
  }
  PairRows rows{.source = source, .file = table.name()};
  for (const std::size_t i : {0, 1}) {
    rows.ends[i] = i == 1 && types[0] == types[1]
                       ? rows.ends[0]
                       : std::make_shared<IdentifierColumn>(
                             types[i], map_of(source, types, types[i]), reading);
  }
  if (matrix) {
    read_matrix(table, rows);
  } else {
    read_list(table, rows);
    refuse_unannounced_matrix(table, rows);
  }
  return rows;
}

Edges make_edges(PairRows& rows, const JoinedEnd& first, const JoinedEnd& second) {
  rows.fates.notes.push_back(first.join.note);
  rows.fates.notes.push_back(rows.undirected() ? "" : second.join.note);
  std::optional<Edges> edges = edges_one_to_one(rows, first, second);
  return edges ? std::move(*edges) : edges_one_to_many(rows, first, second);
}

}  // namespace hgcn
