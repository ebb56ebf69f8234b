#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "hgcn/data/study.hpp"
#include "hgcn/report/shortlist.hpp"

// What a study holds about one pair, whatever the model.
namespace hgcn {

/// One part of an explanation. The title is empty if the study has no data of that kind.
struct Section {
  std::string title;
  Frame table;
  /// Rows before the table was cut to its best.
  std::int64_t total = 0;
};

/// Neighbours of both nodes, those with the fewest other neighbours first.
Section shared_neighbours(const Study& study, Pair pair, int top);
/// Edges from a neighbour of one node to a neighbour of the other, or paths of two edges if there
/// is none; those that avoid hubs first.
Section network_paths(const Study& study, Pair pair, int top);
/// The strongest kinds of site first.
Section seed_matches(const Study& study, Pair pair, int top);
/// Chains of three links, those that avoid hubs first.
Section link_paths(const Study& study, Pair pair, int top);

/// Keeps the `top` items with the smallest `key`, in order, and returns how many there were.
template <class Item, class Key>
std::int64_t keep_best(std::vector<Item>& items, int top, const Key& key) {
  const std::int64_t total = std::ssize(items);
  std::ranges::stable_sort(items, {}, key);
  items.resize(top == 0 ? total : std::min<std::int64_t>(top, total));
  return total;
}

/// A column of `cell(item)`, which is a number or text.
template <class Item, class Cell>
Column column_of(const std::string& name, const std::vector<Item>& items, const Cell& cell) {
  constexpr bool kNumeric =
      std::is_arithmetic_v<std::remove_cvref_t<std::invoke_result_t<Cell, const Item&>>>;
  std::vector<std::conditional_t<kNumeric, double, std::string>> cells(items.size());
  std::ranges::transform(items, cells.begin(), cell);
  if constexpr (kNumeric) {
    return {.name = name, .numbers = std::move(cells)};
  } else {
    return text_column(name, cells);
  }
}

/// Empty if the node has no display name.
std::string display_name(const Nodes& nodes, Index node);

}  // namespace hgcn
