#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hgcn/eval/jobs.hpp"
#include "hgcn/eval/metrics.hpp"

namespace hgcn {

using Curves = std::map<std::string, std::vector<double>>;

/// Held-out links ranked against one set of unknown pairs.
struct Contest {
  std::vector<Placement> links;
  std::int64_t negatives = 0;
  /// Empty, or how many links and how many negatives the model's threshold calls correctly.
  std::vector<double> correct;
};

/// One node's held-out links ranked against its own unknown pairs.
struct NodeContest {
  Index node = 0;
  Contest contest;
  /// For each link, the training degrees of its row and its column.
  std::vector<Pair> degrees;
};

/// What a fit made of its fold, before any figure is taken.
struct Outcome {
  /// By the prefix of their metrics' names: "" is the main one, and "warm_" another.
  std::map<std::string, Contest> contests;
  std::vector<NodeContest> nodes;
  /// Training curves and score distributions.
  Curves curves;
  /// Whether every ranked pair had one score.
  bool constant = false;
};

/// How many negatives a fit is tested on, where they are sampled.
std::int64_t sample_size(const Fold& fold, const Protocol& protocol);

/// Scores a fold in blocks. `farthest` is used only if the protocol asks for such negatives.
/// Throws `Error` if a score is not finite.
Outcome rank_fold(const Study& study, const Model& model, const Job& job,
                  std::span<const Pair> farthest, const Context& context);

/// The fits of one repeat of leave-one-out as a single outcome.
Outcome pool(const std::vector<Outcome>& fits);

struct Measures {
  std::map<std::string, double> metrics;
  Curves curves;
};

/// The figures of one outcome.
struct Measurement {
  Measures overall;
  /// For each named node that had held-out links.
  std::map<Index, Measures> nodes;
  /// The main metrics with each of some groups of test links left out.
  Curves jackknife;
  bool constant = false;
};

Measurement measure(const Outcome& outcome, const Protocol& protocol);

/// The names of curves that more than one file needs.
inline constexpr const char* kTestScores = "scores/test links";
inline constexpr std::array kAurocByDegree = {"auroc_by_degree/rows", "auroc_by_degree/columns"};
inline constexpr std::array kLinksByDegree = {"links_by_degree/rows", "links_by_degree/columns"};

/// The values of `scores` at `quantile_grid()`.
std::vector<double> quantiles(std::vector<float> scores);

void to_json(Json& json, const Outcome& outcome);
void from_json(const Json& json, Outcome& outcome);
void to_json(Json& json, const Measurement& measurement);
void from_json(const Json& json, Measurement& measurement);

}  // namespace hgcn
