#pragma once

#include <cmath>
#include <string>

#include <nlohmann/json.hpp>

#include "hgcn/core/random.hpp"
#include "hgcn/eval/evaluation.hpp"

namespace hgcn::testing {

inline Nodes numbered_nodes(const std::string& type, Index count) {
  Nodes nodes{.type = type};
  for (Index node = 0; node < count; ++node) {
    nodes.ids.push_back(type + std::to_string(100000 + node));
    nodes.groups.push_back({"family" + std::to_string(node / 3)});
  }
  return nodes;
}

/// Dated links between "d" and "m" nodes. `skew` 1 is uniform, and more makes low nodes popular.
inline Study random_study(Index rows, Index columns, int links, double skew = 2, int seed = 1) {
  Random random(seed);
  std::vector<Pair> pairs;
  std::vector<double> dates;
  for (int i = 0; i < links; ++i) {
    pairs.push_back({static_cast<Index>(rows * std::pow(random.uniform(), skew)),
                     static_cast<Index>(columns * std::pow(random.uniform(), skew))});
    dates.push_back(2000 + random.below(20));
  }
  return {std::make_shared<const SideData>(
              std::vector{numbered_nodes("d", rows), numbered_nodes("m", columns)},
              std::vector<Network>{}),
          pairs, dates};
}

inline EvaluationOptions options_of(const std::string& json) {
  return read_options<EvaluationOptions>(Json::parse(json));
}

/// Every figure of a comparison, as text to compare.
inline std::string figures_of(const Comparison& comparison) {
  return metrics_json({comparison}).dump() + curves_json(comparison).dump();
}

/// One of each split but `file`, for a study of `random_study`.
inline const std::vector<std::string>& every_split() {
  static const std::vector<std::string> splits = {
      R"({"split": "links", "folds": 3, "repeats": 2})",
      R"({"split": "holdout"})",
      R"({"split": "leave-one-out", "nodes": ["d100004", "d100009"]})",
      R"({"split": "nodes", "folds": 3})",
      R"({"split": "nodes", "folds": 3, "type": "m", "groups": true})",
      R"({"split": "time", "cutoff": 2015})"};
  return splits;
}

/// What the model "probe" has been fitted on. Its options are `noise`, the weight of a seeded
/// random score beside the columns' degrees, `popularity`, the weight of those, and `diverge`.
class ProbeLog {
 public:
  /// Registers the model if need be, and forgets earlier fits.
  ProbeLog();
  std::vector<Study> studies() const;
};

}  // namespace hgcn::testing
