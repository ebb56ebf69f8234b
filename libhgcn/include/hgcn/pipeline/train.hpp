#pragma once

#include "hgcn/data/load.hpp"
#include "hgcn/models/model_file.hpp"

namespace hgcn {

/// Fits a model on every link of the study, with the context's seed, threads and device.
TrainedModel train(const LoadedStudy& data, const ModelSpec& spec, const Context& context = {});

}  // namespace hgcn
