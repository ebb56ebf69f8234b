#include "hgcn/pipeline/evaluate.hpp"

#include <nlohmann/json.hpp>

#include "hgcn/io/files.hpp"
#include "hgcn/report/evaluation_report.hpp"

namespace hgcn {
namespace {

Json resolved_config(const Config& config, const Comparison& comparison) {
  Json compare = Json::array();
  for (const ModelResult& model : std::span(comparison.models).subspan(1)) {
    compare.push_back(model.spec.to_json());
  }
  EvaluationOptions options = comparison.options;
  return {{"data", config.settings["data"].json()},
          {"model", comparison.models.front().spec.to_json()},
          {"compare", compare},
          {"evaluation", OptionTable(options).values()},
          {"seed", config.context.seed},
          {"device", comparison.device}};
}

}  // namespace

EvaluationOptions evaluation_options(const Config& config) {
  const Setting given = config.settings["evaluation"];
  auto options = read_options<EvaluationOptions>(given);
  // Ignoring one of these would pass a random split's figures off as those of a harder one.
  for (const auto& [key, split] :
       {std::pair{"groups", "nodes"}, {"cutoff", "time"}, {"file", "file"}}) {
    if (given[key].given() && !given["split"].given()) {
      given[key].fail(std::string("has no effect without split: ") + split);
    }
  }
  if (!options.file.empty()) {
    // A path typed after --set is most often meant from the working folder.
    const std::filesystem::path beside_config = config.folder / options.file;
    if (std::filesystem::exists(beside_config) || !std::filesystem::exists(options.file)) {
      options.file = beside_config.lexically_normal().string();
    }
  }
  return options;
}

Evaluation evaluate(const Config& config, const LoadedStudy& data, const Execution& execution) {
  Evaluation evaluation{cross_validate(data.study, config.models, evaluation_options(config),
                                       config.context, execution),
                        data.summary};
  evaluation.config = resolved_config(config, evaluation.comparison);
  if (!config.arguments.empty()) {
    evaluation.command = "hgcn evaluate " + config.arguments + " --out results";
  }
  if (!execution.folder.empty()) {
    write_evaluation(evaluation, execution.folder);
  }
  return evaluation;
}

void write_evaluation(const Evaluation& evaluation, const std::filesystem::path& folder) {
  const Comparison& comparison = evaluation.comparison;
  const auto text = [](const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
  };
  std::map<std::filesystem::path, std::string> files = {
      {folder / "metrics.json", text(metrics_json(evaluation), 2)},
      {folder / "curves.json", text(curves_json(comparison), -1)},
      {folder / "folds.tsv", format_folds(comparison.study, comparison.folds)},
      {folder / "report.html", evaluation_html(evaluation)}};
  for (Chart& chart : evaluation_charts(evaluation)) {
    files[folder / "figures" / (chart.name + ".svg")] = std::move(chart.svg);
  }
  write_files(files);
}

}  // namespace hgcn
