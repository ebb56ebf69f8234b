#include "eval/outcome.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include <fmt/format.h>

#include "hgcn/core/random.hpp"
#include "hgcn/eval/comparison.hpp"

namespace hgcn {
namespace {

constexpr int kGridSteps = 100;
/// Degrees 0, 1, 2 to 3, 4 to 7, and so on; the last bin has no upper end.
constexpr int kDegreeBins = 13;
constexpr int kJackknifeGroups = 20;

std::vector<double> make_grid(int points, double (*value)(double step)) {
  std::vector<double> grid(points);
  for (int i = 0; i < points; ++i) {
    grid[i] = value(i);
  }
  return grid;
}

void append(Contest& pooled, const Contest& fit, double fits) {
  pooled.links.insert(pooled.links.end(), fit.links.begin(), fit.links.end());
  pooled.negatives = fit.negatives;
  if (!fit.correct.empty()) {
    // Every fit meets the whole pool's negatives, so they count once and not once a fit.
    pooled.correct.resize(2);
    pooled.correct[0] += fit.correct[0];
    pooled.correct[1] += fit.correct[1] / fits;
  }
}

Curves curves_of(const Ranking& ranking) {
  return {{"roc", ranking.roc(roc_grid())}, {"precision", ranking.precision(recall_grid())}};
}

void measure_contest(const std::string& prefix, const Contest& contest, Measures& into) {
  const Ranking ranking(contest.links, contest.negatives);
  const Areas areas = ranking.areas();
  into.metrics[prefix + "auroc"] = areas.auroc;
  into.metrics[prefix + "auprc"] = areas.auprc;
  if (!contest.correct.empty()) {
    into.metrics[prefix + "accuracy"] =
        (contest.correct[0] + contest.correct[1]) / (ranking.positives() + ranking.negatives());
  }
  if (prefix.empty() || prefix == "all_") {
    for (auto& [name, values] : curves_of(ranking)) {
      into.curves[prefix + name] = std::move(values);
    }
  }
}

std::map<std::string, double> node_metrics(const Ranking& ranking, const std::vector<int>& top) {
  std::map<std::string, double> metrics = {{"mrr", ranking.reciprocal_rank()},
                                           {"node_auroc", ranking.areas().auroc},
                                           {"node_auprc", ranking.areas().auprc}};
  for (const int k : top) {
    const TopMetrics head = ranking.top(k);
    metrics[fmt::format("precision_at_{}", k)] = head.precision;
    metrics[fmt::format("recall_at_{}", k)] = head.recall;
    metrics[fmt::format("ap_at_{}", k)] = head.average_precision;
  }
  return metrics;
}

void measure_nodes(const std::vector<NodeContest>& nodes, const Protocol& protocol,
                   Measurement& into) {
  std::map<std::string, double> sums;
  for (const NodeContest& node : nodes) {
    const Ranking ranking(node.contest.links, node.contest.negatives);
    const auto metrics = node_metrics(ranking, protocol.top);
    for (const auto& [name, value] : metrics) {
      sums[name] += value;
    }
    if (std::ranges::count(protocol.queries.named, node.node) > 0) {
      into.nodes[node.node] = {metrics, curves_of(ranking)};
    }
  }
  for (const auto& [name, sum] : sums) {
    into.overall.metrics[name] = sum / nodes.size();
  }
}

/// Sums, by degree, the share of its node's unknown pairs that each link outranks. They become
/// means once all folds are in, so that a fold with few such links weighs little.
void sum_by_degree(const std::vector<NodeContest>& nodes, Side side, Curves& into) {
  std::vector<double> sums(kDegreeBins);
  std::vector<double> counts(kDegreeBins);
  for (const NodeContest& node : nodes) {
    for (std::size_t i = 0; i < node.degrees.size(); ++i) {
      const Placement& link = node.contest.links[i];
      const auto degree = static_cast<unsigned>(end_of(node.degrees[i], side));
      const int bin = std::min<int>(std::bit_width(degree), kDegreeBins - 1);
      sums[bin] += 1 - (link.above + 0.5 * link.tied) / node.contest.negatives;
      counts[bin] += 1;
    }
  }
  into[kAurocByDegree[static_cast<int>(side)]] = sums;
  into[kLinksByDegree[static_cast<int>(side)]] = counts;
}

/// The groups depend only on the number of links, so they are the same for every model.
Curves jackknife(const Contest& contest) {
  const int groups = std::min<int>(kJackknifeGroups, contest.links.size());
  std::vector<int> group_of(contest.links.size());
  std::iota(group_of.begin(), group_of.end(), 0);
  Random().shuffle(group_of);
  Curves curves;
  for (int group = 0; group < groups && groups > 1; ++group) {
    std::vector<Placement> kept;
    for (std::size_t i = 0; i < group_of.size(); ++i) {
      if (group_of[i] % groups != group) {
        kept.push_back(contest.links[i]);
      }
    }
    const Areas areas = Ranking(std::move(kept), contest.negatives).areas();
    curves["auroc"].push_back(areas.auroc);
    curves["auprc"].push_back(areas.auprc);
  }
  return curves;
}

}  // namespace

const std::vector<double>& roc_grid() {
  // Squares put most points where the curve is steep.
  static const auto grid =
      make_grid(kGridSteps + 1, [](double i) { return i * i / (kGridSteps * kGridSteps); });
  return grid;
}

const std::vector<double>& recall_grid() {
  static const auto grid = make_grid(kGridSteps, [](double i) { return (i + 1) / kGridSteps; });
  return grid;
}

const std::vector<double>& quantile_grid() {
  static const auto grid = make_grid(kGridSteps, [](double i) { return (i + 0.5) / kGridSteps; });
  return grid;
}

std::vector<double> quantiles(std::vector<float> scores) {
  sort_scores(scores);
  std::vector<double> values;
  for (const double share : quantile_grid()) {
    values.push_back(scores[static_cast<std::size_t>((1 - share) * scores.size())]);
  }
  return values;
}

Outcome pool(const std::vector<Outcome>& fits) {
  Outcome pooled{.constant = true};
  std::map<Index, NodeContest> nodes;
  for (const Outcome& fit : fits) {
    pooled.constant = pooled.constant && fit.constant;
    pooled.curves.insert(fit.curves.begin(), fit.curves.end());
    for (const auto& [prefix, contest] : fit.contests) {
      append(pooled.contests[prefix], contest, fits.size());
    }
    for (const NodeContest& node : fit.nodes) {
      NodeContest& into = nodes[node.node];
      into.node = node.node;
      append(into.contest, node.contest, fits.size());
      into.degrees.insert(into.degrees.end(), node.degrees.begin(), node.degrees.end());
    }
  }
  std::vector<float> scores;
  for (const Placement& link : pooled.contests.at("").links) {
    scores.push_back(static_cast<float>(link.score));
  }
  pooled.curves[kTestScores] = quantiles(std::move(scores));
  for (auto& [prefix, contest] : pooled.contests) {
    score_by_rank(contest.links);
  }
  for (auto& [index, node] : nodes) {
    score_by_rank(node.contest.links);
    pooled.nodes.push_back(std::move(node));
  }
  return pooled;
}

Measurement measure(const Outcome& outcome, const Protocol& protocol) {
  Measurement result{.overall = {.curves = outcome.curves},
                     .jackknife = jackknife(outcome.contests.at("")),
                     .constant = outcome.constant};
  for (const auto& [prefix, contest] : outcome.contests) {
    measure_contest(prefix, contest, result.overall);
  }
  measure_nodes(outcome.nodes, protocol, result);
  for (const Side side : kSides) {
    sum_by_degree(outcome.nodes, side, result.overall.curves);
  }
  return result;
}

}  // namespace hgcn
