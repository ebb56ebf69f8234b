#pragma once

#include <memory>
#include <span>
#include <vector>

#include "hgcn/data/side_data.hpp"

namespace hgcn {

/// A bipartite graph to complete: fixed candidates, the known links, and side data. It never
/// changes and is cheap to copy. A model sees nothing else, so a fold is a study with fewer links.
class Study {
 public:
  /// `links` may be in any order and may repeat. `dates` is empty or gives one number a link, NaN
  /// where unknown; a repeated link keeps its earliest. Throws `InputError` for an index out of
  /// range.
  Study(std::shared_ptr<const SideData> side_data, std::span<const Pair> links,
        std::span<const double> dates = {});

  const SideData& side_data() const { return *side_data_; }
  const Nodes& nodes(Side side) const { return side_data_->nodes(side); }
  Index rows() const { return nodes(Side::Rows).size(); }
  Index columns() const { return nodes(Side::Columns).size(); }
  std::int64_t pair_count() const { return static_cast<std::int64_t>(rows()) * columns(); }

  /// Sorted and distinct.
  const std::vector<Pair>& links() const { return links_->pairs; }
  /// In the order of `links()`; empty if the study has no dates.
  const std::vector<double>& dates() const { return links_->dates; }
  /// The links as the partners of each node on `side`.
  const Adjacency& partners(Side side) const {
    return side == Side::Rows ? links_->by_row : links_->by_column;
  }
  bool linked(Pair pair) const { return links_->by_row.contains(pair.row, pair.column); }

  /// The same candidates and side data with only these links. Those that this study has keep their
  /// dates.
  Study with_links(std::span<const Pair> links) const;
  /// The same without these links.
  Study without_links(std::span<const Pair> hidden) const;
  /// The same links, undated.
  Study without_dates() const { return {side_data_, links()}; }
  /// The same with one more node, without links, at the end of `side`. No other index moves.
  Study with_node(Side side, const NewNode& node) const;

 private:
  struct Links {
    Adjacency by_row;
    Adjacency by_column;
    std::vector<Pair> pairs;
    std::vector<double> dates;
  };

  std::shared_ptr<const SideData> side_data_;
  std::shared_ptr<const Links> links_;
};

}  // namespace hgcn
