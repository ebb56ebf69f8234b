#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "hgcn/core/memo.hpp"
#include "hgcn/data/adjacency.hpp"

namespace hgcn {

/// The two ends of the relation to predict: the first and second of `links.types`.
enum class Side { Rows, Columns };
inline constexpr std::array kSides = {Side::Rows, Side::Columns};
inline Side other(Side side) {
  return side == Side::Rows ? Side::Columns : Side::Rows;
}
inline Index end_of(Pair pair, Side side) {
  return side == Side::Rows ? pair.row : pair.column;
}
/// The pair of `node`, which is on `side`, and `partner`.
inline Pair pair_of(Side side, Index node, Index partner) {
  return side == Side::Rows ? Pair{node, partner} : Pair{partner, node};
}

/// A numeric profile for some of the nodes of one type. All values are finite.
struct Features {
  /// 0 if the type has no features.
  Index width = 0;
  /// Nodes x width, row-major; zeros for a node without a profile.
  std::vector<float> values;
  /// One 0 or 1 a node.
  std::vector<std::uint8_t> present;
  /// The headers of the columns: none, or `width` of them.
  std::vector<std::string> names;
};

/// Any number of texts for each node; empty as a whole if the type has no data of that kind.
using TextLists = std::vector<std::vector<std::string>>;

/// The nodes of one type, and what is known of each, links and networks aside.
struct Nodes {
  std::string type;
  /// As first spelled, in the sorted order of their normal forms.
  std::vector<std::string> ids;
  /// Display names: none, or one a node, empty where it has none.
  std::vector<std::string> names;
  Features features;
  /// In capitals, with T for U. A precursor's name may match several.
  TextLists sequences;
  /// Dotted tree numbers.
  TextLists ontology;
  TextLists groups;

  Index size() const { return static_cast<Index>(ids.size()); }
};

/// A graph other than the links. Edges are sorted and distinct. Between nodes of one type it is
/// undirected, and each edge stands once, with `row <= column`.
struct Network {
  std::string row_type;
  std::string column_type;
  std::vector<Pair> edges;
};

/// What is known of a node that was not in the study.
struct NewNode {
  std::string id = "new";
  /// Its neighbours in the networks, by their type.
  std::map<std::string, std::vector<Index>> neighbours;
  /// Empty, or as wide as its type's features.
  std::vector<float> features;
  std::vector<std::string> sequences;
  std::vector<std::string> ontology;
  std::vector<std::string> groups;
};

/// Everything in a study but its links. It never changes, and all folds share one.
class SideData {
 public:
  /// `types` starts with the rows and the columns. Throws `InputError` if sizes or indices
  /// disagree, or if a network joins the rows to the columns, where it would bypass every split.
  SideData(std::vector<Nodes> types, std::vector<Network> networks);

  const std::vector<Nodes>& types() const { return types_; }
  const Nodes& nodes(Side side) const { return types_[side == Side::Rows ? 0 : 1]; }
  /// Throws `InputError`, naming the types there are, if there is no such type.
  const Nodes& nodes(const std::string& type) const;
  /// As above, for the two types that links join.
  Side side_of(const std::string& type) const;
  /// The types beyond rows and columns, such as genes.
  std::span<const Nodes> further_types() const { return std::span(types_).subspan(2); }

  const std::vector<Network>& networks() const { return networks_; }
  /// Whether any edge joins the two types. Unlike `relation`, it builds nothing.
  bool joins(const std::string& first, const std::string& second) const;
  /// Every network between two types as one `from` x `to` graph, whichever way it was given.
  /// Symmetric if the types are the same; without entries if there is no such network.
  const Adjacency& relation(const std::string& from, const std::string& to) const;

  /// Computes `compute(*this)` once for all folds. It must not capture anything derived from links.
  template <class Compute>
  const auto& memo(const std::string& key, const Compute& compute) const {
    return memo_.get(key, [&] { return compute(*this); });
  }

 private:
  std::vector<Nodes> types_;
  std::vector<Network> networks_;
  mutable Memo memo_;
};

}  // namespace hgcn
