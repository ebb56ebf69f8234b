#include "hgcn/models/model_file.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/core/version.hpp"
#include "hgcn/data/study_archive.hpp"
#include "hgcn/io/files.hpp"
#include "hgcn/io/yaml.hpp"

namespace hgcn {
namespace {

constexpr const char* kFormat = "hgcn-model";
constexpr std::string_view kStatePrefix = "model/";

std::int64_t whole_number(const Archive& archive, const std::string& key) {
  const auto number = parse_integer(archive.text(key));
  if (!number) {
    throw InputError(fmt::format("damaged: its '{}' is not a number", key));
  }
  return *number;
}

void check_format(const Archive& archive) {
  if (archive.text("format") != kFormat) {
    throw InputError("not an hgcn model");
  }
  if (const auto found = whole_number(archive, "format_version"); found > kModelFormatVersion) {
    throw InputError(
        fmt::format("model format version {} is newer than hgcn {} can read ({}); upgrade hgcn",
                    found, version(), kModelFormatVersion));
  }
}

}  // namespace

Archive to_archive(const TrainedModel& trained) {
  Archive archive = to_archive(trained.model->study());
  archive.metadata.insert({{"format", kFormat},
                           {"format_version", std::to_string(kModelFormatVersion)},
                           {"hgcn_version", version()},
                           {"model", trained.spec.to_json().dump()},
                           {"seed", std::to_string(trained.seed)},
                           {"simulated", trained.simulated ? "true" : "false"}});
  for (const auto& [name, tensor] : trained.model->state()) {
    archive.arrays[std::string(kStatePrefix) + name] = to_array(tensor);
  }
  return archive;
}

TrainedModel model_from_archive(const Archive& archive, at::Device device) {
  check_format(archive);
  // JSON is YAML, and that reader already bounds size and nesting.
  ModelSpec spec(parse_yaml(archive.text("model"), "the saved options"));
  State state;
  for (const auto& [name, array] : archive.arrays) {
    if (name.starts_with(kStatePrefix)) {
      state[name.substr(kStatePrefix.size())] = to_tensor(array);
    }
  }
  std::unique_ptr<Model> model = spec.make();
  model->restore(study_from_archive(archive), state, device);
  return {std::move(spec), std::move(model), whole_number(archive, "seed"),
          archive.text("simulated") == "true"};
}

void save_model(const TrainedModel& trained, const std::filesystem::path& file) {
  save_archive(to_archive(trained), file);
}

TrainedModel load_model(const std::filesystem::path& file, at::Device device) {
  const SharedBytes bytes = map_file(file);
  try {
    return model_from_archive(parse_archive(bytes, check_format), device);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace hgcn
