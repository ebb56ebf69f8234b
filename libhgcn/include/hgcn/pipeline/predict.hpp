#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "hgcn/core/context.hpp"
#include "hgcn/core/setting.hpp"
#include "hgcn/io/frame.hpp"
#include "hgcn/models/model_file.hpp"

namespace hgcn {

/// How many candidates a named or new node gets unless `top` is given.
inline constexpr int kDefaultTop = 20;

/// What to rank: exactly one of `nodes`, `pairs`, `all` and `new_type`. A file is given as in a
/// config: a path, the key of one of `frames`, or a map of `file` and reading options.
struct PredictRequest {
  /// Identifiers or display names, of one type.
  std::vector<std::string> nodes;
  /// A table of pairs, which are scored in its order, known links included.
  Setting pairs;
  /// Every node of `type`, or of the first type.
  bool all = false;
  /// The type of a node that is not in the study.
  std::string new_type;

  /// The type of `nodes`; needed only for a name that both types have.
  std::string type;
  /// What is known of the new node: a map of any of `id`; the files `genes` (or `targets`) and
  /// `profile`; `sequence`, a file or the letters; and the lists `ontology` and `groups`.
  Setting new_node;
  /// Candidates for each query node; 0 is all of them. By default `kDefaultTop`, or 0 with `all`.
  std::optional<int> top;
  /// Whether known links are ranked too.
  bool known = false;
  /// A table of links from an independent source, to look for among the candidates.
  Setting validate;
  Frames frames;
};

/// A ranking, and the sentences that go with it.
struct Prediction {
  /// The two type names, `score` and `rank`, then the further columns of docs/predict.md.
  Frame table;
  std::vector<std::string> notes;
};

/// Throws `InputError` for an unknown node, with close names; for a bad file; and for a new node
/// that the model cannot score, with the reason.
Prediction predict(const TrainedModel& trained, const PredictRequest& request,
                   const Context& context = {});

/// The same without ever holding the table: `sink` gets its rows in order, in one or more blocks
/// that have the same columns and labels. Returns the notes.
std::vector<std::string> predict_in_blocks(const TrainedModel& trained,
                                           const PredictRequest& request,
                                           const std::function<void(const Frame&)>& sink,
                                           const Context& context = {});

/// Why one pair got its score. A table without rows still has its columns.
struct Explanation {
  /// The pair's row of a prediction.
  Frame pair;

  /// What moved the score: each kind of evidence with its `effect` and `share`,
  Frame evidence;
  /// and the similar nodes whose links voted for the pair.
  Frame voters;

  /// Context, taken from the study whatever the model: neighbours of both nodes, such as genes;
  Frame shared;
  /// the shortest paths between their other neighbours, such as through a protein network;
  Frame network_paths;
  /// where the miRNA's seed matches the other node's sequence, counted from 1;
  Frame seed_sites;
  /// and chains of three known links from one node to the other.
  Frame link_paths;

  /// What this model or study cannot tell, and what was left off.
  std::vector<std::string> notes;
  /// All of the above as the text that `hgcn explain` prints.
  std::string text;
};

/// Explains the pair of two nodes, given in either order by identifier or display name, with at
/// most `top` rows in each list. Throws `InputError` for an unknown node, with close names.
Explanation explain(const TrainedModel& trained, const std::string& first,
                    const std::string& second, int top = 10, const Context& context = {});

}  // namespace hgcn
