#include "hgcn/pipeline/config.hpp"

#include <cctype>

#include <nlohmann/json.hpp>

#include "hgcn/core/error.hpp"
#include "hgcn/io/yaml.hpp"
#include "hgcn/ops/device.hpp"

namespace hgcn {
namespace {

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("-_./=:,+@").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) {
    return word;
  }
  std::string quoted = "'";
  for (const char letter : word) {
    quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  }
  return quoted + "'";
}

/// Applies one `dotted.key=value`.
Setting assign(Setting settings, const std::string& assignment) {
  const std::string origin = "--set " + shell_word(assignment);
  const auto equals = assignment.find('=');
  if (equals == std::string::npos) {
    throw InputError(origin + ": expected dotted.key=value");
  }
  const std::string key = assignment.substr(0, equals);
  // `model: svd` is short for `model: {name: svd}`, which has room for options.
  if (const Setting model = settings["model"];
      key.starts_with("model.") && model.given() && !model.is_map()) {
    settings = settings.with("model", {{"name", model.text()}}, origin);
  }
  return settings.with(key, parse_yaml(assignment.substr(equals + 1), origin).json(), origin);
}

}  // namespace

Config read_config(const std::filesystem::path& file, const Overrides& overrides) {
  Setting settings = read_yaml(file);
  if (!settings.is_map()) {
    throw InputError(file.string() + ": expected a YAML config with a 'data' section");
  }
  std::string arguments = shell_word(file.string());
  for (const std::string& assignment : overrides.set) {
    settings = assign(settings, assignment);
    arguments += " --set " + shell_word(assignment);
  }
  if (!overrides.data.empty()) {
    settings =
        settings.with("data.root", std::filesystem::absolute(overrides.data).string(), "--data");
    arguments += " --data " + shell_word(overrides.data.string());
  }
  Config config = make_config(settings, file.has_parent_path() ? file.parent_path() : ".");
  config.arguments = arguments;
  return config;
}

Config make_config(const Setting& settings, const std::filesystem::path& folder) {
  auto context =
      read_options<Context>(settings, {"data", "model", "compare", "evaluation", "tune"});
  std::vector<Setting> models = settings["compare"].items();
  models.insert(models.begin(), settings["model"]);
  return {.settings = settings,
          .folder = folder,
          .models = read_models(models),
          .context = std::move(context)};
}

LoadedStudy load_study(const Config& config, const Frames& frames) {
  const ThreadLimit limit(config.context.threads);
  return load_study(config.settings["data"], config.folder, config.context, frames);
}

}  // namespace hgcn
