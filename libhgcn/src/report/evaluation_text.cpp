#include "report/evaluation_text.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "hgcn/core/text.hpp"
#include "hgcn/core/version.hpp"
#include "hgcn/ops/device.hpp"
#include "hgcn/report/evaluation_report.hpp"

namespace hgcn {
namespace {

constexpr const char* kNoFigure = "-";

struct MetricColumn {
  std::string heading;
  std::string metric;
  bool with_spread = false;
};

const Nodes& query_nodes(const Comparison& comparison) {
  return comparison.study.nodes(comparison.protocol.queries.side);
}

/// One row a model, from `figures_of(model)`. Columns that no model has are left out.
template <class FiguresOf>
TextTable metric_table(TextTable table, const Comparison& comparison,
                       const std::vector<MetricColumn>& columns, const FiguresOf& figures_of) {
  table.header = {"model"};
  for (const ModelResult& model : comparison.models) {
    table.rows.push_back({model.spec.label()});
  }
  for (const MetricColumn& column : columns) {
    const auto has = [&](const ModelResult& model) {
      return figures_of(model).metrics.contains(column.metric);
    };
    if (std::ranges::none_of(comparison.models, has)) {
      continue;
    }
    table.header.push_back(column.heading);
    auto row = table.rows.begin();
    for (const ModelResult& model : comparison.models) {
      std::string& cell = (row++)->emplace_back(kNoFigure);
      if (has(model)) {
        const Estimate& value = figures_of(model).metrics.at(column.metric);
        cell = column.with_spread ? format_estimate(value) : fmt::format("{:.4f}", value.mean);
      }
    }
  }
  return table;
}

TextTable overall_table(TextTable table, const Comparison& comparison,
                        const std::vector<MetricColumn>& columns) {
  return metric_table(std::move(table), comparison, columns,
                      [](const ModelResult& model) -> const Figures& { return model.overall; });
}

TextTable main_table(const Comparison& comparison) {
  const bool spread = comparison.models.front().overall.metrics.at("auroc").folds.size() > 1;
  return overall_table(
      {"Held-out links against " + describe_negatives(comparison),
       std::string(spread ? "Mean ± standard deviation over folds. " : "") +
           "AUROC is the chance that a held-out link outranks an unknown pair. AUPRC is the "
           "average precision, which rewards the top of the list; a random ranking gets the "
           "share of pairs that are links."},
      comparison,
      {{"AUROC", "auroc", true},
       {"AUPRC", "auprc", true},
       {"accuracy", "accuracy", true},
       {"AUROC, all pairs", "all_auroc", true},
       {"AUPRC, all pairs", "all_auprc", true},
       {"validation AUROC", "validation_auroc"},
       {"validation AUPRC", "validation_auprc"}});
}

std::string format_difference(const Difference& difference) {
  std::string text = fmt::format("{:+.4f}", difference.mean);
  if (difference.interval) {
    text += fmt::format(" [{:+.4f}, {:+.4f}]", difference.interval->low, difference.interval->high);
  }
  return text;
}

TextTable difference_table(const Comparison& comparison) {
  TextTable table{"Difference from degree, with 95% interval",
                  "degree ranks a pair by how many links its two nodes have. A model whose "
                  "interval includes 0 has not been shown to differ from it.",
                  {"model", "AUROC", "AUPRC"}};
  for (const ModelResult& model : comparison.models) {
    if (!model.versus_baseline.empty()) {
      table.rows.push_back({model.spec.label(),
                            format_difference(model.versus_baseline.at("auroc")),
                            format_difference(model.versus_baseline.at("auprc"))});
    }
  }
  return table;
}

TextTable control_table(const Comparison& comparison) {
  return overall_table(
      {"Warm pairs, and degree-matched negatives",
       "Warm pairs have training links at both ends, so a model gains nothing from noticing that "
       "a node has none. Degree-matched negatives are as popular as the links, so little is "
       "gained from popularity."},
      comparison,
      {{"warm AUROC", "warm_auroc"},
       {"warm AUPRC", "warm_auprc"},
       {"matched AUROC", "degree_matched_auroc"},
       {"matched AUPRC", "degree_matched_auprc"}});
}

std::vector<MetricColumn> node_columns(const Comparison& comparison) {
  std::vector<MetricColumn> columns = {{"AUROC", "node_auroc"}, {"MRR", "mrr"}};
  for (const auto& [heading, metric] :
       {std::pair{"P", "precision"}, {"R", "recall"}, {"AP", "ap"}}) {
    for (const int k : comparison.options.top) {
      columns.push_back({fmt::format("{}@{}", heading, k), fmt::format("{}_at_{}", metric, k)});
    }
  }
  return columns;
}

std::string describe_one_split(const Comparison& comparison, std::int64_t folds) {
  const EvaluationOptions& options = comparison.options;
  const Fold& first = comparison.folds.front();
  if (is_leave_one_out(comparison.folds)) {
    return fmt::format("leave-one-out over {} links", with_commas(folds));
  }
  switch (options.split) {
    case SplitKind::Holdout:
      return "an 80/10/10 split of links";
    case SplitKind::Nodes:
      return fmt::format("{} folds of whole {} {}", folds, query_nodes(comparison).type,
                         options.groups ? "groups" : "nodes");
    case SplitKind::Time:
      return fmt::format("the {} links dated after {}", with_commas(std::ssize(first.test)),
                         options.cutoff);
    case SplitKind::File:
      return fmt::format("{} fold{} from {}", folds, folds == 1 ? "" : "s",
                         std::filesystem::path(options.file).filename().string());
    default:
      return fmt::format("{} folds of links", folds);
  }
}

}  // namespace

std::string describe_study(const Study& study) {
  return fmt::format("{} {} × {} {}, {} links", with_commas(study.rows()),
                     study.nodes(Side::Rows).type, with_commas(study.columns()),
                     study.nodes(Side::Columns).type, with_commas(std::ssize(study.links())));
}

std::string describe_split(const Comparison& comparison) {
  const std::vector<Fold>& folds = comparison.folds;
  int repeats = 1;
  for (std::size_t i = 1; i < folds.size(); ++i) {
    repeats += folds[i].repeat != folds[i - 1].repeat ? 1 : 0;
  }
  return describe_one_split(comparison,
                            std::ranges::count(folds, folds.front().repeat, &Fold::repeat)) +
         (repeats > 1 ? fmt::format(", repeated {} times", repeats) : "");
}

std::string describe_negatives(const Comparison& comparison) {
  const double ratio = comparison.options.ratio;
  switch (comparison.options.negatives) {
    case TestNegatives::Uniform:
      return fmt::format("random unknown pairs (1:{})", ratio);
    case TestNegatives::DegreeMatched:
      return fmt::format("degree-matched unknown pairs (1:{})", ratio);
    case TestNegatives::Farthest:
      return fmt::format("HGCNMDA's farthest pairs (1:{})", ratio);
    default:
      return comparison.folds.front().whole_nodes ? "all unknown pairs of their nodes"
                                                  : "all unknown pairs";
  }
}

std::string node_title(const Comparison& comparison, const std::string& id) {
  const Nodes& nodes = query_nodes(comparison);
  const auto node = std::ranges::find(nodes.ids, id) - nodes.ids.begin();
  return nodes.names.empty() || nodes.names[node].empty() ? id : nodes.names[node];
}

std::string describe_methods(const Evaluation& evaluation) {
  const Comparison& comparison = evaluation.comparison;
  return fmt::format(
      "Models were compared on {} ({}) with hgcn {} on Torch {}, at seed {}. The test used {}, "
      "identical for every model. Each model was fitted on the training links alone, and every "
      "graph, similarity and negative sample that derives from links was rebuilt from them. "
      "Held-out links were ranked against {}.{} AUROC counts a tie as a half, and AUPRC is the "
      "average precision. Figures for each {} rank its held-out links among its own unknown pairs, "
      "and take the expected value over ties. The baseline, degree, scores a pair by the product "
      "of its nodes' training degrees, each plus 0.5. Paired differences from it have 95% "
      "intervals from {}.",
      evaluation.summary.simulated ? "a simulated study" : "a study",
      describe_study(comparison.study), version(), torch_version(), comparison.protocol.seed,
      describe_split(comparison), describe_negatives(comparison),
      is_leave_one_out(comparison.folds)
          ? " Each link was ranked by its own fit, and the ranks were pooled."
          : "",
      query_nodes(comparison).type,
      comparison.one_test_set
          ? "a grouped jackknife over the held-out links"
          : "Nadeau and Bengio's corrected resampled t, which allows for folds sharing training "
            "links");
}

std::vector<TextTable> result_tables(const Comparison& comparison) {
  std::vector<TextTable> tables = {
      main_table(comparison), difference_table(comparison), control_table(comparison),
      overall_table(
          {fmt::format("The ranked list of each {}", query_nodes(comparison).type),
           "Means over the nodes that have held-out links: AUROC within the list, the reciprocal "
           "rank of the first hit (MRR), and precision (P), recall (R) and average precision (AP) "
           "in the top k. Unknown pairs count as misses, though some are true links."},
          comparison, node_columns(comparison))};
  for (const auto& node : comparison.models.front().nodes) {
    tables.push_back(metric_table(
        {node_title(comparison, node.first)}, comparison, node_columns(comparison),
        [&](const ModelResult& model) -> const Figures& { return model.nodes.at(node.first); }));
  }
  std::erase_if(
      tables, [](const TextTable& table) { return table.rows.empty() || table.header.size() < 2; });
  return tables;
}

std::string format_evaluation(const Evaluation& evaluation) {
  const Comparison& comparison = evaluation.comparison;
  std::string text =
      fmt::format("{}; {}\n", describe_study(comparison.study), describe_split(comparison));
  if (evaluation.summary.simulated) {
    text += fmt::format("{}\n", kSimulatedNotice);
  }
  for (const TextTable& table : result_tables(comparison)) {
    text += "\n" + format_table(table);
  }
  return text;
}

}  // namespace hgcn
