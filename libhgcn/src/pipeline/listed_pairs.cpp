#include "pipeline/listed_pairs.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "hgcn/io/cells.hpp"

namespace hgcn {
namespace {

/// Finding close names reads every name of the study, so only this many unknown ones get them.
constexpr std::size_t kMostSuggested = 100;

template <class Value>
std::vector<Value> spread(const std::vector<Value>& values, const PairList& list, Value missing) {
  std::vector<Value> all;
  auto next = values.begin();
  for (const ListedPair& row : list.rows) {
    all.push_back(row.known() ? *next++ : missing);
  }
  return all;
}

}  // namespace

std::vector<Pair> known_pairs(const PairList& list) {
  std::vector<Pair> pairs;
  for (const ListedPair& row : list.rows) {
    if (row.known()) {
      pairs.push_back(row.pair);
    }
  }
  return pairs;
}

std::vector<RankedPair> place_in_blocks(const Ranker& ranker, Side side,
                                        std::span<const Pair> pairs, const Context& context) {
  std::map<Index, std::int64_t> place_of_query;
  std::vector<std::vector<std::size_t>> blocks;
  for (std::size_t position = 0; position < pairs.size(); ++position) {
    const auto entry =
        place_of_query.try_emplace(end_of(pairs[position], side), place_of_query.size()).first;
    const std::size_t block = entry->second / ranker.block_size();
    blocks.resize(std::max(blocks.size(), block + 1));
    blocks[block].push_back(position);
  }
  std::vector<RankedPair> placed(pairs.size());
  Progress progress(context, "predict", std::ssize(blocks));
  for (const std::vector<std::size_t>& positions : blocks) {
    std::vector<Pair> block(positions.size());
    std::ranges::transform(positions, block.begin(), [&](std::size_t at) { return pairs[at]; });
    auto position = positions.begin();
    for (const RankedPair& candidate : ranker.place(block)) {
      placed[*position++] = candidate;
    }
    progress.advance();
  }
  return placed;
}

Frame with_unknown_rows(const Frame& table, const PairList& list, const NodeLookup& lookup) {
  Frame all;
  std::vector<std::string> problems(list.rows.size());
  for (const Side side : kSides) {
    const NodeIndex& index = lookup.index(side);
    std::map<std::string, std::string> reasons;
    std::vector<std::string> names;
    for (const ListedPair& row : list.rows) {
      const Index node = end_of(row.pair, side);
      if (node != ListedPair::kUnknown) {
        names.push_back(index.nodes().ids[node]);
        continue;
      }
      const std::string& name = names.emplace_back(side == Side::Rows ? row.row : row.column);
      std::string& reason = reasons[name];
      if (reason.empty()) {
        reason = reasons.size() <= kMostSuggested
                     ? index.why_not(name)
                     : "unknown " + index.nodes().type + " '" + printable(name) + "'";
      }
      std::string& problem = problems[names.size() - 1];
      problem += (problem.empty() ? "" : " ") + reason;
    }
    all.columns.push_back(text_column(index.nodes().type, names));
  }
  for (Column column : std::span(table.columns).subspan(all.columns.size())) {
    if (column.numbers.empty()) {
      column.codes = spread(column.codes, list, -1);
    } else {
      column.numbers = spread(column.numbers, list, std::numeric_limits<double>::quiet_NaN());
    }
    all.columns.push_back(std::move(column));
  }
  all.columns.push_back(text_column("problem", problems));
  return all;
}

}  // namespace hgcn
