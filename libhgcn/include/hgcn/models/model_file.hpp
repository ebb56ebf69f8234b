#pragma once

#include <filesystem>
#include <memory>

#include "hgcn/io/safetensors.hpp"
#include "hgcn/models/model.hpp"
#include "hgcn/models/registry.hpp"

namespace hgcn {

inline constexpr int kModelFormatVersion = 1;

/// A fitted model and what it is: all that a model file holds.
struct TrainedModel {
  ModelSpec spec;
  std::shared_ptr<const Model> model;
  std::int64_t seed = 0;
  /// Whether it was fitted on simulated data.
  bool simulated = false;
};

Archive to_archive(const TrainedModel& trained);
/// Throws `InputError` if the archive is not a model, is of a newer format, or does not fit
/// together.
TrainedModel model_from_archive(const Archive& archive, at::Device device = at::kCPU);

/// Writes one self-contained safetensors file, atomically.
void save_model(const TrainedModel& trained, const std::filesystem::path& file);
/// Throws `InputError` with the file and the cause if it is cut short, altered or too new.
TrainedModel load_model(const std::filesystem::path& file, at::Device device = at::kCPU);

}  // namespace hgcn
