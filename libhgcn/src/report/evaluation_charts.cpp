#include <algorithm>
#include <cctype>
#include <numeric>

#include <fmt/format.h>

#include "hgcn/report/evaluation_report.hpp"
#include "report/evaluation_text.hpp"
#include "report/svg.hpp"

namespace hgcn {
namespace {

constexpr std::size_t kLongestName = 60;
constexpr std::array kAreas = {std::pair{"auroc", "AUROC"}, std::pair{"auprc", "AUPRC"}};
constexpr std::string_view kTraining = "training/";

std::vector<double> counting(std::size_t size, double first) {
  std::vector<double> numbers(size);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

class ChartMaker {
 public:
  explicit ChartMaker(const Evaluation& evaluation)
      : comparison_(evaluation.comparison), simulated_(evaluation.summary.simulated) {}

  std::vector<Chart> make() {
    for (const auto& [metric, heading] : kAreas) {
      add_spread(metric, heading);
    }
    for (const auto& [metric, heading] : kAreas) {
      add_differences(metric, heading);
    }
    const auto overall = [](const ModelResult& model) -> const Figures& { return model.overall; };
    add_curves("Curves", "", describe_negatives(comparison_), overall, "", "");
    if (comparison_.options.negatives != TestNegatives::All) {
      add_curves("Curves", "-all-pairs", "all unknown pairs", overall, "all_", "all_");
    }
    for (const auto& node : comparison_.models.front().nodes) {
      add_node(node.first);
    }
    add_by_degree(Side::Rows, "rows");
    add_by_degree(Side::Columns, "columns");
    for (const ModelResult& model : comparison_.models) {
      add_scores(model);
    }
    add_training();
    return std::move(charts_);
  }

 private:
  svg::Style style_of(const ModelResult& model) const {
    return model.spec.label() == kBaselineModel
               ? svg::reference_style()
               : svg::series_style(&model - comparison_.models.data());
  }

  /// A saved figure travels without its page, so it says for itself that its data are simulated.
  std::string titled(const std::string& title) const {
    return simulated_ ? "Simulated. " + title : title;
  }

  void add(const std::string& section, std::string name, std::string document) {
    name.resize(std::min(name.size(), kLongestName));
    for (char& letter : name) {
      const auto byte = static_cast<unsigned char>(letter);
      letter = byte < 0x80 && std::isalnum(byte) != 0 ? static_cast<char>(std::tolower(byte)) : '-';
    }
    if (std::ranges::count(charts_, name, &Chart::name) > 0) {
      name += fmt::format("_{}", charts_.size());
    }
    charts_.push_back({std::move(name), section, std::move(document)});
  }

  void add_spread(const std::string& metric, const std::string& heading) {
    std::vector<svg::Row> rows;
    for (const ModelResult& model : comparison_.models) {
      const Estimate& value = model.overall.metrics.at(metric);
      rows.push_back(
          {model.spec.label(), format_estimate(value), style_of(model), value.mean, value.folds});
    }
    add("Spread and differences", metric,
        svg::row_chart(titled(heading + ": mean and each fold"),
                       {heading + " against " + describe_negatives(comparison_)}, rows));
  }

  void add_differences(const std::string& metric, const std::string& heading) {
    std::vector<svg::Row> rows;
    for (const ModelResult& model : comparison_.models) {
      if (model.versus_baseline.contains(metric)) {
        const auto& [mean, interval] = model.versus_baseline.at(metric);
        rows.push_back({model.spec.label(), fmt::format("{:+.4f}", mean), style_of(model), mean});
        if (interval) {
          rows.back().bar = {interval->low, interval->high};
        }
      }
    }
    if (!rows.empty()) {
      add("Spread and differences", metric + "-versus-degree",
          svg::row_chart(titled(heading + " less that of degree"),
                         {"Paired difference, with 95% interval"}, rows, 0));
    }
  }

  /// The ROC and precision-recall curves of `figures_of(model)`.
  template <class FiguresOf>
  void add_curves(const std::string& section, const std::string& suffix, const std::string& subject,
                  const FiguresOf& figures_of, const std::string& curve,
                  const std::string& metric) {
    std::vector<svg::Line> roc;
    std::vector<svg::Line> precision;
    for (const ModelResult& model : comparison_.models) {
      const Figures& figures = figures_of(model);
      const auto label = [&](const std::string& area) {
        return fmt::format("{} ({:.3f})", model.spec.label(),
                           figures.metrics.at(metric + area).mean);
      };
      roc.push_back(
          {label("auroc"), style_of(model), roc_grid(), figures.curves.at(curve + "roc")});
      precision.push_back(
          {label("auprc"), style_of(model), recall_grid(), figures.curves.at(curve + "precision")});
    }
    add(section, "roc" + suffix,
        svg::line_chart(titled("ROC: " + subject), {"False positive rate", 0, 1},
                        {"True positive rate", 0, 1}, roc));
    add(section, "precision-recall" + suffix,
        svg::line_chart(titled("Precision: " + subject), {"Recall", 0, 1}, {"Precision", 0, 1},
                        precision));
  }

  void add_node(const std::string& id) {
    const std::string title = node_title(comparison_, id);
    add_curves(
        "Named nodes", "-" + title, title,
        [&](const ModelResult& model) -> const Figures& { return model.nodes.at(id); }, "",
        "node_");
    const std::vector<int>& top = comparison_.options.top;
    svg::Axis x{"Length of the list"};
    for (const int k : top) {
      x.categories.push_back(fmt::format("top {}", k));
    }
    std::vector<svg::Line> lines;
    for (const ModelResult& model : comparison_.models) {
      lines.push_back({model.spec.label(), style_of(model), counting(top.size(), 0)});
      for (const int k : top) {
        lines.back().y.push_back(model.nodes.at(id).metrics.at(fmt::format("ap_at_{}", k)).mean);
      }
    }
    if (!top.empty()) {
      add("Named nodes", "average-precision-" + title,
          svg::line_chart(titled("Top of the list: " + title), x, {"Average precision", 0, 1},
                          lines));
    }
  }

  void add_by_degree(Side side, const std::string& name) {
    std::vector<double> links =
        comparison_.models.front().overall.curves.at("links_by_degree/" + name);
    while (links.size() > 1 && links.back() == 0) {
      links.pop_back();
    }
    const std::string& type = comparison_.study.nodes(side).type;
    svg::Axis x{fmt::format("Training links of the {} (at least)", type)};
    for (std::size_t bin = 0; bin < links.size(); ++bin) {
      x.categories.push_back(std::to_string((1U << bin) / 2));
    }
    std::vector<svg::Line> lines;
    for (const ModelResult& model : comparison_.models) {
      std::vector<double> auroc = model.overall.curves.at("auroc_by_degree/" + name);
      auroc.resize(links.size());
      lines.push_back({model.spec.label(), style_of(model), counting(links.size(), 0), auroc});
    }
    const std::string& query = comparison_.study.nodes(comparison_.protocol.queries.side).type;
    add("Accuracy by node degree", "by-degree-" + type,
        svg::line_chart(titled(fmt::format("Held-out links by {} degree", type)), x,
                        {fmt::format("AUROC within each {}'s list", query), 0, 1}, lines));
  }

  void add_scores(const ModelResult& model) {
    std::vector<svg::Row> rows;
    for (const std::string group :
         {"training links", "test links", "test negatives", "unknown pairs"}) {
      const auto found = model.overall.curves.find("scores/" + group);
      if (found == model.overall.curves.end()) {
        continue;
      }
      const std::vector<double>& sample = found->second;
      const double median = sample[sample.size() / 2];
      rows.push_back(
          {.label = group,
           .value = fmt::format("median {:.3g}", median),
           .style = group.ends_with("links") ? svg::series_style(0) : svg::series_style(1),
           .centre = median,
           .bar = {sample[sample.size() / 4], sample[sample.size() * 3 / 4]},
           .sample = sample});
    }
    add("Score distributions", "scores-" + model.spec.label(),
        svg::row_chart(titled("Scores of " + model.spec.label()),
                       {"Score: density, median and quartiles"}, rows));
  }

  void add_training() {
    std::map<std::string, std::vector<svg::Line>> lines;
    for (const ModelResult& model : comparison_.models) {
      for (const auto& [name, values] : model.overall.curves) {
        if (name.starts_with(kTraining)) {
          lines[name.substr(kTraining.size())].push_back(
              {model.spec.label(), style_of(model), counting(values.size(), 1), values});
        }
      }
    }
    for (const auto& [name, curves] : lines) {
      add("Training", "training-" + name,
          svg::line_chart(titled("Training " + name), {"Epoch"}, {"Mean over folds"}, curves));
    }
  }

  const Comparison& comparison_;
  bool simulated_;
  std::vector<Chart> charts_;
};

}  // namespace

std::vector<Chart> evaluation_charts(const Evaluation& evaluation) {
  return ChartMaker(evaluation).make();
}

}  // namespace hgcn
