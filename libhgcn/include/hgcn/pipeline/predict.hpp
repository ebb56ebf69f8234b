#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "hgcn/core/context.hpp"
#include "hgcn/core/setting.hpp"
#include "hgcn/io/frame.hpp"
#include "hgcn/models/model_file.hpp"
#include "hgcn/report/explanation.hpp"

namespace hgcn {

/// How many candidates a named or new node gets unless `top` is given.
inline constexpr int kDefaultTop = 20;
/// How many rows each list of an explanation has.
inline constexpr int kDefaultExplained = 10;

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

  /// The type whose candidates are ranked. With `nodes`, only a name of both types needs it.
  std::string type;
  /// What is known of the new node, as `read_new_node` takes it: a map of any of `id`, `genes` (or
  /// `targets`), `profile`, `sequence`, `ontology` and `groups`.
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

/// Explains the pair of two nodes, given in either order by identifier or display name, with at
/// most `top` rows in each list. Throws `InputError` for an unknown node, with close names.
Explanation explain(const TrainedModel& trained, const std::string& first,
                    const std::string& second, int top = kDefaultExplained,
                    const Context& context = {});

}  // namespace hgcn
