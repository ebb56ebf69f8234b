#include "hgcn/eval/evaluation.hpp"

#include <nlohmann/json.hpp>

#include "hgcn/core/version.hpp"
#include "hgcn/ops/device.hpp"

namespace hgcn {
namespace {

Json differences_json(const ModelResult& model) {
  Json json = Json::object();
  for (const auto& [name, difference] : model.versus_baseline) {
    const auto& interval = difference.interval;
    json[name] = {{"mean", difference.mean},
                  {"low", interval ? Json(interval->low) : Json()},
                  {"high", interval ? Json(interval->high) : Json()}};
  }
  return json;
}

/// A member of the named nodes' figures, by model and node.
template <class Member>
Json nodes_json(const Comparison& comparison, Member member) {
  Json json = Json::object();
  for (const ModelResult& model : comparison.models) {
    for (const auto& [node, figures] : model.nodes) {
      json[model.spec.label()][node] = figures.*member;
    }
  }
  return json;
}

}  // namespace

void to_json(Json& json, const Estimate& estimate) {
  json = {{"mean", estimate.mean}, {"sd", estimate.sd}, {"folds", estimate.folds}};
}

Json metrics_json(const Evaluation& evaluation) {
  const Comparison& comparison = evaluation.comparison;
  Json models = Json::object();
  Json differences = Json::object();
  for (const ModelResult& model : comparison.models) {
    models[model.spec.label()] = model.overall.metrics;
    if (!model.versus_baseline.empty()) {
      differences[model.spec.label()] = differences_json(model);
    }
  }
  Json inputs = Json::array();
  for (const FileSummary& file : evaluation.summary.files) {
    inputs.push_back({{"role", file.role}, {"file", file.file}, {"checksum", file.checksum}});
  }
  Json study = {{"links", comparison.study.links().size()}};
  for (const Nodes& nodes : comparison.study.side_data().types()) {
    study["nodes"][nodes.type] = nodes.size();
  }
  return {{"models", models},
          {"versus_degree", differences},
          {"nodes", nodes_json(comparison, &Figures::metrics)},
          {"notices", comparison.notices},
          {"simulated", evaluation.summary.simulated},
          {"study", study},
          {"config", evaluation.config.json()},
          {"inputs", inputs},
          {"versions", {{"hgcn", version()}, {"torch", torch_version()}}}};
}

Json curves_json(const Comparison& comparison) {
  Json models = Json::object();
  for (const ModelResult& model : comparison.models) {
    models[model.spec.label()] = model.overall.curves;
  }
  return {{"false_positive_rate", roc_grid()},
          {"recall", recall_grid()},
          {"quantile", quantile_grid()},
          {"models", models},
          {"nodes", nodes_json(comparison, &Figures::curves)}};
}

}  // namespace hgcn
