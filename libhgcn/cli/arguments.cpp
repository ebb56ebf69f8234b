#include "commands.hpp"
#include "hgcn/core/options.hpp"

namespace hgcn::cli {
namespace {

using enum Argument::Kind;

/// The top-level config keys that have a flag of their own.
constexpr std::array kRunKeys = {"seed", "threads", "device"};

}  // namespace

std::vector<Argument> with_run_arguments(std::vector<Argument> own) {
  Context defaults;
  for (const OptionHelp& option : OptionTable(defaults).help()) {
    if (std::ranges::find(kRunKeys, option.key) != kRunKeys.end()) {
      own.push_back(
          {"--" + option.key, Optional, option.key == "device" ? "DEVICE" : "N", option.help});
    }
  }
  return own;
}

Context context_of(const Arguments& arguments, Monitor& monitor) {
  Setting given;
  for (const std::string key : kRunKeys) {
    given = given.with(key, arguments["--" + key].json(), "--" + key);
  }
  auto context = read_options<Context>(given);
  context.monitor = &monitor;
  return context;
}

std::vector<Argument> with_config_arguments(std::vector<Argument> own) {
  own.insert(own.begin(), {"CONFIG", Required, "FILE", "The YAML config."});
  own.push_back(
      {"--data", Optional, "DIR", "The folder of the data files, in place of data.root."});
  own.push_back(
      {"--set", Repeated, "KEY=VALUE", "Changes a dotted key of the config; the value is YAML."});
  return with_run_arguments(std::move(own));
}

Config config_of(const Arguments& arguments, Monitor& monitor) {
  Overrides overrides{.set = arguments["--set"].texts()};
  for (const std::string key : kRunKeys) {
    if (const Setting value = arguments["--" + key]; value.given()) {
      overrides.set.push_back(key + "=" + value.text());
    }
  }
  if (arguments["--data"].given()) {
    overrides.data = arguments["--data"].text();
  }
  Config config = read_config(arguments["CONFIG"].text(), overrides);
  config.context.monitor = &monitor;
  return config;
}

}  // namespace hgcn::cli
