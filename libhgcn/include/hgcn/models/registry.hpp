#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "hgcn/core/options.hpp"

namespace hgcn {

class Model;

inline constexpr const char* kDefaultModel = "fusion";
/// The baseline that stands beside every result.
inline constexpr const char* kBaselineModel = "degree";

struct ModelEntry {
  std::string name;
  /// One sentence, for help and for the methods paragraph of a report.
  std::string summary;
  std::function<std::unique_ptr<Model>()> make;
};

/// Adds a model, which configs, the evaluator and model files then know by name. Throws `Error` if
/// the name is taken.
void register_model(ModelEntry entry);
std::vector<ModelEntry> registered_models();

/// A registered model with checked options.
class ModelSpec {
 public:
  /// From a name, or a map of `name`, an optional `label` and options. Without a name it is the
  /// default model. Throws `InputError` for an unknown name or a bad option.
  ModelSpec(const Setting& given);  // NOLINT(google-explicit-constructor)
  /// With default options, or with these.
  ModelSpec(const char* name);  // NOLINT(google-explicit-constructor)
  ModelSpec(const std::string& name, const Json& options);

  const std::string& name() const { return entry_.name; }
  const std::string& summary() const { return entry_.summary; }
  /// What results call it: its name, unless a label was given.
  const std::string& label() const { return label_; }
  /// Every option, defaults included.
  const Json& options() const { return options_.json(); }
  /// Name, label if any, and options; the constructor accepts it.
  Json to_json() const;
  std::vector<OptionHelp> help() const;

  /// The model, not yet fitted.
  std::unique_ptr<Model> make() const;

 private:
  ModelEntry entry_;
  std::string label_;
  Setting options_;
};

/// Reads the models of one comparison. Those that would share a label are told apart by the options
/// in which they differ, as in "svd (rank=20)"; exact repeats are kept once.
std::vector<ModelSpec> read_models(const std::vector<Setting>& given);

}  // namespace hgcn
