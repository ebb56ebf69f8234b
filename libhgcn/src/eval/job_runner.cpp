#include <numeric>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "eval/outcome.hpp"
#include "eval/scheduling.hpp"
#include "eval/test_negatives.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/core/parallel.hpp"
#include "hgcn/io/checksum.hpp"
#include "hgcn/models/negatives.hpp"
#include "hgcn/ops/device.hpp"

namespace hgcn {
namespace {

Context with_seed(Context context, const Job& job) {
  context.seed = job.protocol->seed;
  return context;
}

std::vector<Pair> find_farthest(const Study& study, const Model& model, const Job& job) {
  const std::optional<Embeddings> embeddings = model.embeddings();
  if (!embeddings) {
    throw InputError(fmt::format("{} has no embeddings from which to take farthest negatives",
                                 job.model.label()));
  }
  const RankedPairs ranked = ranked_pairs(study, *job.fold, job.protocol->queries.side);
  std::vector<Index> partners(study.nodes(other(ranked.side)).size());
  std::iota(partners.begin(), partners.end(), 0);
  const bool by_row = ranked.side == Side::Rows;
  const FarthestNegatives search(by_row ? ranked.nodes : partners, by_row ? partners : ranked.nodes,
                                 study.partners(Side::Rows), model.device());
  return to_pairs(
      search.find(*embeddings, to_tensor(model.study().links()).to(model.device()),
                  job.protocol->from_mean ? FarthestRule::FromMean : FarthestRule::Length,
                  sample_size(*job.fold, *job.protocol)));
}

}  // namespace

std::unique_ptr<Model> fit_job(const Study& study, const Job& job, const Context& context) {
  const Context run = with_seed(context, job);
  const Random random =
      Random(run.seed).split("fit").split(job.fold->repeat).split(job.fold->number);
  std::unique_ptr<Model> model = job.model.make();
  model->fit(
      training_study(study, *job.fold),
      {.run = run, .random = random, .device = resolve_device(run.device), .scores_only = true});
  return model;
}

Json JobRunner::run(const Job& job, const Context& context) const {
  Json result;
  const auto attempt = [&] {
    try {
      result = fit_and_measure(job, context);
    } catch (const Error& error) {
      // Bad input and cancellation are subclasses, and stop any run.
      if (!job.protocol->may_fail || typeid(error) != typeid(Error)) {
        throw;
      }
      result["failure"] = error.what();
    }
  };
  if (thread_count() == 1) {
    attempt();
  } else {
    const ThreadLimit limit(context.threads);
    job.model.make()->prepare(study_.side_data(), with_seed(context, job));
    // A job that may run beside others must round the same way when it happens to run alone.
    is_large(study_) ? attempt() : run_as_piece(attempt);
  }
  result["device"] = device_kind(context.device);
  return result;
}

Json JobRunner::fit_and_measure(const Job& job, const Context& context) const {
  const Protocol& protocol = *job.protocol;
  std::unique_ptr<Model> model;
  std::span<const Pair> farthest;
  if (protocol.negatives == TestNegatives::Farthest) {
    const Job chooser{protocol.farthest_by.value(), job.fold, job.protocol};
    farthest = farthest_.get(Checksum().add(chooser.to_json().dump()).hex(), [&] {
      std::unique_ptr<Model> fitted = fit_job(study_, chooser, context);
      std::vector<Pair> pairs = find_farthest(study_, *fitted, chooser);
      if (chooser.model.to_json() == job.model.to_json()) {
        model = std::move(fitted);
      }
      return pairs;
    });
  }
  if (!model) {
    model = fit_job(study_, job, context);
  }
  const Outcome outcome = rank_fold(study_, *model, job, farthest, context);
  return protocol.pooled_links > 0 ? Json(outcome) : Json(measure(outcome, protocol));
}

}  // namespace hgcn
