#include "hgcn/pipeline/check.hpp"

#include "hgcn/core/error.hpp"
#include "hgcn/eval/splits.hpp"
#include "hgcn/models/model.hpp"
#include "hgcn/ops/device.hpp"
#include "hgcn/pipeline/evaluate.hpp"

namespace hgcn {
namespace {

template <class Attempt>
void note_refusal(std::vector<std::string>& refusals, const Attempt& attempt) {
  try {
    attempt();
  } catch (const InputError& error) {
    refusals.emplace_back(error.what());
  }
}

}  // namespace

ReadSummary check_config(const Config& config, const Frames& frames) {
  const ThreadLimit limit(config.context.threads);
  const EvaluationOptions evaluation = evaluation_options(config);
  LoadedStudy data = inspect_study(config.settings["data"], config.folder, config.context, frames);
  const Study& study = data.study;
  ReadSummary& summary = data.summary;
  for (const ModelSpec& model : config.models) {
    note_refusal(summary.problems, [&] { model.make()->check(study.side_data()); });
  }
  note_refusal(summary.problems, [&] { resolve_device(config.context.device); });
  if (std::ssize(study.links()) == study.pair_count()) {
    summary.warnings.emplace_back(
        "Every pair is a link, so there is nothing to rank. Add "
        "candidates under `nodes:`.");
  }
  // A config that asks for no evaluation may be meant only for training.
  note_refusal(config.settings["evaluation"].given() ? summary.problems : summary.warnings, [&] {
    find_queries(study, evaluation);
    make_folds(study, evaluation, config.context.seed);
  });
  return std::move(summary);
}

}  // namespace hgcn
