#include "hgcn/pipeline/evaluate.hpp"

#include <nlohmann/json.hpp>

#include "hgcn/io/files.hpp"
#include "hgcn/ops/device.hpp"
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
          {"device", resolve_device(config.context.device).is_cpu() ? "cpu" : "cuda"}};
}

void write_charts(const Evaluation& evaluation, const std::filesystem::path& folder) {
  for (const Chart& chart : evaluation_charts(evaluation)) {
    write_file(folder / (chart.name + ".svg"), chart.svg);
  }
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
  constexpr auto kReplaceBadBytes = Json::error_handler_t::replace;
  write_folds(comparison.study, comparison.folds, folder / "folds.tsv");
  write_file(folder / "curves.json",
             curves_json(comparison).dump(-1, ' ', false, kReplaceBadBytes) + "\n");
  write_charts(evaluation, folder / "figures");
  write_file(folder / "report.html", evaluation_html(evaluation));
  write_file(folder / "metrics.json",
             metrics_json(evaluation).dump(2, ' ', false, kReplaceBadBytes) + "\n");
}

}  // namespace hgcn
