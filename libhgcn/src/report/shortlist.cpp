#include "hgcn/report/shortlist.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "hgcn/core/parallel.hpp"
#include "hgcn/io/cells.hpp"

namespace hgcn {
namespace {

template <class Value>
auto numbers(Value RankedPair::* field) {
  return [field](std::span<const RankedPair> candidates, Column& column) {
    column.numbers.resize(candidates.size());
    std::ranges::transform(candidates, column.numbers.begin(), field);
  };
}

template <class Code>
auto codes(const Code& code) {
  return [code](std::span<const RankedPair> candidates, Column& column) {
    column.codes.resize(candidates.size());
    std::ranges::transform(candidates, column.codes.begin(), code);
  };
}

Column yes_or_no(const std::string& name) {
  return {.name = name, .labels = {"no", "yes"}};
}

}  // namespace

Shortlist::Shortlist(Study study, std::vector<std::string> supports,
                     const ShortlistColumns& columns)
    : study_(std::move(study)) {
  const auto add = [&](const Column& column, auto filler) {
    frame_.columns.push_back(column);
    fillers_.emplace_back(std::move(filler));
  };
  for (const Side side : kSides) {
    add({.name = study_.nodes(side).type, .labels = study_.nodes(side).ids},
        codes([side](const RankedPair& entry) { return end_of(entry.pair, side); }));
  }
  add({"score"}, numbers(&RankedPair::score));
  add({"rank"}, numbers(&RankedPair::rank));
  for (const Side side : kSides) {
    const Nodes& nodes = study_.nodes(side);
    if (const Column names = text_column(nodes.type + "_name", nodes.names);
        !names.labels.empty()) {
      add({.name = names.name, .labels = names.labels},
          codes([side, of_node = names.codes](const RankedPair& entry) {
            return of_node[end_of(entry.pair, side)];
          }));
    }
  }
  add({"popularity_rank"}, numbers(&RankedPair::popularity_rank));
  if (columns.ranges) {
    add({"best_rank"}, numbers(&RankedPair::best_rank));
    add({"worst_rank"}, numbers(&RankedPair::worst_rank));
  }
  add({.name = "support", .labels = std::move(supports)}, codes(&RankedPair::support));
  if (columns.known) {
    add(yes_or_no("known"),
        codes([known = study_](const RankedPair& entry) { return known.linked(entry.pair); }));
  }
  if (columns.validation != nullptr) {
    add(yes_or_no("validated"), codes([validation = columns.validation](const RankedPair& entry) {
          const std::optional<bool> found = validation->confirms(entry.pair);
          return found ? static_cast<int>(*found) : -1;
        }));
  }
}

const Frame& Shortlist::table(std::span<const RankedPair> candidates) {
  parallel_for(std::ssize(fillers_),
               [&](std::int64_t column) { fillers_[column](candidates, frame_.columns[column]); });
  return frame_;
}

Column text_column(const std::string& name, std::span<const std::string> texts) {
  Column column{name};
  std::unordered_map<std::string_view, std::int32_t> code_of = {{"", -1}};
  for (const std::string& text : texts) {
    const auto [entry, added] = code_of.try_emplace(text, column.labels.size());
    if (added) {
      column.labels.push_back(text);
    }
    column.codes.push_back(entry->second);
  }
  return column;
}

std::string node_title(const Nodes& nodes, Index node) {
  const std::string id = printable(nodes.ids[node]);
  return nodes.names.empty() || nodes.names[node].empty()
             ? id
             : fmt::format("{} ({})", printable(nodes.names[node]), id);
}

}  // namespace hgcn
