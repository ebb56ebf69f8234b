#include "hgcn/pipeline/train.hpp"

#include "hgcn/ops/device.hpp"

namespace hgcn {

TrainedModel train(const LoadedStudy& data, const ModelSpec& spec, const Context& context) {
  const ThreadLimit limit(context.threads);
  std::unique_ptr<Model> model = spec.make();
  model->fit(data.study,
             {context, Random(context.seed).split("train"), resolve_device(context.device)});
  return {spec, std::move(model), context.seed, data.summary.simulated};
}

}  // namespace hgcn
