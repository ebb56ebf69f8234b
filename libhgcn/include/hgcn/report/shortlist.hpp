#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hgcn/io/frame.hpp"
#include "hgcn/report/ranker.hpp"

namespace hgcn {

inline constexpr const char* kSimulatedNote = "The model was trained on simulated data.";

/// Looks for listed candidates among links from an independent source, and counts the hits.
class Validation {
 public:
  /// `side` is that of the query nodes. Known links count neither as hits nor as misses.
  Validation(Study study, Side side, std::span<const Pair> independent);

  /// Nothing if the source has no link of the pair's query node, and so says nothing of it.
  std::optional<bool> confirms(Pair pair) const;
  void count(std::span<const RankedPair> listed);
  /// The hit rate of all that was counted, beside those of chance and of popularity.
  std::string summary() const;

 private:
  std::int64_t hits_of_popularity(Index query, std::span<const Index> order) const;

  Study study_;
  Side side_;
  Adjacency independent_;
  std::vector<std::int64_t> listed_;
  std::int64_t hits_ = 0;
};

/// The columns of a shortlist beyond those that it always has.
struct ShortlistColumns {
  bool ranges = false;
  bool known = false;
  /// Not owned.
  const Validation* validation = nullptr;
};

/// Turns candidates into the table of a prediction, one block after another.
class Shortlist {
 public:
  Shortlist(Study study, std::vector<std::string> supports, const ShortlistColumns& columns);

  /// Valid until the next call. Every block has the same columns and labels.
  const Frame& table(std::span<const RankedPair> candidates);

 private:
  Study study_;
  Frame frame_;
  /// For each column, what writes a block of candidates into it.
  std::vector<std::function<void(std::span<const RankedPair>, Column&)>> fillers_;
};

/// A column of these texts; an empty one is missing.
Column text_column(const std::string& name, std::span<const std::string> texts);

/// A node in a sentence: its display name with its identifier, or its identifier alone.
std::string node_title(const Nodes& nodes, Index node);

}  // namespace hgcn
