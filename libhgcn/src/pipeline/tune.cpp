#include "hgcn/pipeline/tune.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "hgcn/core/text.hpp"
#include "hgcn/io/files.hpp"
#include "hgcn/io/yaml.hpp"
#include "hgcn/pipeline/evaluate.hpp"
#include "report/text_table.hpp"

namespace hgcn {
namespace {

constexpr const char* kHeldOutFile = "held-out.tsv";

/// The config with the winner as its model, evaluated on the links that the search never saw.
std::string winning_config(const Config& config, const Tuning& tuning) {
  Json best = config.settings.json();
  best.erase("tune");
  const Setting root = config.settings["data"]["root"];
  best["data"]["root"] =
      std::filesystem::weakly_canonical(
          std::filesystem::absolute(config.folder / (root.given() ? root.text() : ".")))
          .string();
  best["model"] = tuning.trials.front().candidate.spec.to_json();
  Json& evaluation = best["evaluation"];
  evaluation["split"] = "file";
  evaluation["file"] = kHeldOutFile;
  for (const char* key : {"folds", "repeats", "groups", "cutoff"}) {
    evaluation.erase(key);
  }
  return fmt::format(
      "# The best of {} settings by inner {}. It evaluates only on the {} links of {},\n"
      "# which the search never saw; any other split of these data would flatter it.\n{}",
      tuning.trials.size(), tuning.metric, with_commas(std::ssize(tuning.held_out.test)),
      kHeldOutFile, to_yaml(best));
}

}  // namespace

Tuning tune(const Config& config, const LoadedStudy& data, const Execution& execution) {
  const Setting given = config.settings["tune"];
  const auto options = read_options<TuneOptions>(given, {"space"});
  const std::vector<Candidate> candidates =
      make_candidates(config.models.front(), given["space"], options, config.context.seed);
  Tuning tuning = search(data.study, candidates, evaluation_options(config), options,
                         config.context, execution);
  if (!execution.folder.empty()) {
    Json json = tuning_json(tuning);
    json["simulated"] = data.summary.simulated;
    write_files({{execution.folder / "tuning.json", json.dump(2) + "\n"},
                 {execution.folder / kHeldOutFile, format_folds(data.study, {tuning.held_out})},
                 {execution.folder / "best.yaml", winning_config(config, tuning)}});
  }
  return tuning;
}

Json tuning_json(const Tuning& tuning) {
  Json trials = Json::array();
  for (const Trial& trial : tuning.trials) {
    trials.push_back({{"values", trial.candidate.values.json()},
                      {"model", trial.candidate.spec.to_json()},
                      {"metrics", trial.metrics}});
    if (!trial.failure.empty()) {
      trials.back()["failure"] = trial.failure;
    }
  }
  return {{"metric", tuning.metric}, {"trials", trials}, {"baseline", tuning.baseline}};
}

std::string format_tuning(const Tuning& tuning) {
  const Candidate& best = tuning.trials.front().candidate;
  TextTable table{.title = fmt::format("{} on {} inner folds, best first; {} links were set aside",
                                       best.spec.label(), tuning.inner_folds.size(),
                                       with_commas(std::ssize(tuning.held_out.test))),
                  .header = best.values.keys()};
  table.header.insert(table.header.begin(), "place");
  table.header.push_back(tuning.metric);
  for (const Trial& trial : tuning.trials) {
    std::vector<std::string> row = {std::to_string(table.rows.size() + 1)};
    for (const Json& value : trial.candidate.values.json()) {
      row.push_back(value.is_string() ? value.get<std::string>() : value.dump());
    }
    row.push_back(trial.failure.empty() ? format_estimate(trial.metrics.at(tuning.metric))
                                        : "diverged");
    table.rows.push_back(std::move(row));
  }
  std::vector<std::string>& baseline = table.rows.emplace_back(table.header.size());
  baseline.front() = kBaselineModel;
  baseline.back() = format_estimate(tuning.baseline.at(tuning.metric));
  return format_table(table);
}

}  // namespace hgcn
