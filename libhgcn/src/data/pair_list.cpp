#include "hgcn/data/pair_list.hpp"

#include <algorithm>
#include <array>

#include "hgcn/core/text.hpp"
#include "hgcn/data/identifiers.hpp"
#include "hgcn/io/cells.hpp"

namespace hgcn {
namespace {

constexpr std::size_t kColumnsTried = 8;
constexpr std::size_t kRowsTried = 1000;

/// Finds the nodes of one type, and remembers each spelling.
class NodeFinder {
 public:
  NodeFinder(const Nodes& nodes, bool stems) : index_(nodes), stems_(stems) {}

  Index find(std::string_view text) {
    const Index code = spellings_.add(text);
    if (code == std::ssize(nodes_)) {
      const auto relatives = stems_ ? index_.relatives(identifier_key(text)) : std::vector<Index>();
      nodes_.push_back(index_.find(text).value_or(relatives.size() == 1 ? relatives.front()
                                                                        : ListedPair::kUnknown));
    }
    return nodes_[code];
  }

 private:
  NodeIndex index_;
  bool stems_;
  TextCodes spellings_;
  std::vector<Index> nodes_;
};

struct Row {
  std::vector<std::string> cells;
  std::int64_t line = 0;
};

/// The table's width stands for a column that it lacks.
std::vector<std::size_t> columns_called(const Table& table, const std::vector<std::string>& names) {
  std::vector<std::size_t> columns;
  for (const std::string& name : names) {
    std::size_t& column = columns.emplace_back(0);
    while (column < table.width() && lower_case(table.header(column)) != name) {
      ++column;
    }
  }
  return columns;
}

/// Ranks and counts can match numeric identifiers by chance, so beyond the table's own choice, only
/// columns headed as identifiers or names are tried.
std::vector<std::size_t> columns_to_try(const Table& table) {
  std::vector<std::size_t> columns = {0, 1};
  for (std::size_t column = 2; column < table.width(); ++column) {
    const std::string header = lower_case(table.header(column));
    if (header.ends_with("id") || header.ends_with("name")) {
      columns.push_back(column);
    }
  }
  return columns;
}

/// The two columns that name most nodes. The table's own choice, 0 and 1, wins a tie.
std::array<std::size_t, 2> best_columns(const std::vector<Row>& rows,
                                        const std::vector<std::size_t>& tried,
                                        std::array<NodeFinder, 2>& finders) {
  const auto matches = [&](std::size_t end, std::size_t column) {
    return std::ranges::count_if(rows, [&](const Row& row) {
      return finders[end].find(row.cells[column]) != ListedPair::kUnknown;
    });
  };
  std::array<std::size_t, 2> best = {0, 1};
  std::int64_t most = matches(0, 0) + matches(1, 1);
  for (const std::size_t first : tried) {
    for (const std::size_t second : tried) {
      if (const auto count = matches(0, first) + matches(1, second);
          first != second && count > most) {
        most = count;
        best = {first, second};
      }
    }
  }
  return best;
}

}  // namespace

PairList read_pair_list(const Setting& source, const SideData& side_data, const InputPlace& place,
                        const PairListOptions& options) {
  std::array finders = {NodeFinder(side_data.nodes(Side::Rows), options.stems),
                        NodeFinder(side_data.nodes(Side::Columns), options.stems)};
  TableRequest request{.is_known = [&](std::string_view cell) {
    return std::max(finders[0].find(cell), finders[1].find(cell)) != ListedPair::kUnknown;
  }};
  for (const Side side : kSides) {
    request.columns.push_back({.names = {side_data.nodes(side).type}, .nodes = true});
  }
  for (const std::string& name : options.further) {
    request.columns.push_back({.names = {name}, .optional = true});
  }
  request.columns.resize(std::max(kColumnsTried, request.columns.size()),
                         {.names = {"other column"}, .optional = true});
  Table table(source, request, place);

  const std::vector<std::size_t> further = columns_called(table, options.further);
  const std::vector<std::size_t> tried =
      file_option(source, "columns").given() ? std::vector<std::size_t>() : columns_to_try(table);

  PairList list{.file = table.name()};
  for (std::optional<std::array<std::size_t, 2>> ends;;) {
    std::vector<Row> rows;
    while (rows.size() < kRowsTried && table.next()) {
      Row& row = rows.emplace_back(Row{std::vector<std::string>(table.width() + 1), table.line()});
      for (std::size_t i = 0; i < table.width(); ++i) {
        row.cells[i] = unguarded(i < 2 ? table.text(i) : trim(table[i]));
      }
    }
    ends = ends ? ends : best_columns(rows, tried, finders);
    for (const Row& row : rows) {
      const std::string& first = row.cells[(*ends)[0]];
      const std::string& second = row.cells[(*ends)[1]];
      list.rows.push_back(
          {{finders[0].find(first), finders[1].find(second)}, first, second, row.line});
      for (const std::size_t column : further) {
        list.rows.back().further.push_back(row.cells[column]);
      }
    }
    if (rows.size() < kRowsTried) {
      return list;
    }
  }
}

}  // namespace hgcn
