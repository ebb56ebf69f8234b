#include "commands.hpp"
#include "hgcn/core/options.hpp"

namespace hgcn::cli {
namespace {

using enum Argument::Kind;

/// The top-level config keys that have a flag of their own.
std::vector<OptionHelp> run_options() {
  std::vector<OptionHelp> options = help_of<Context>();
  std::erase_if(options, [](const OptionHelp& option) { return option.key == "cache"; });
  return options;
}

std::string flag_of(std::string key) {
  std::ranges::replace(key, '_', '-');
  return "--" + key;
}

}  // namespace

std::vector<Argument> with_option_arguments(std::vector<Argument> own,
                                            const std::vector<OptionHelp>& options) {
  for (const OptionHelp& option : options) {
    own.push_back({flag_of(option.key), Optional, "[" + option.value + "]", option.help});
  }
  return own;
}

Setting options_of(const Arguments& arguments, const std::vector<OptionHelp>& options) {
  Setting given;
  for (const OptionHelp& option : options) {
    given = given.with(option.key, arguments[flag_of(option.key)].json(), flag_of(option.key));
  }
  return given;
}

std::vector<Argument> with_run_arguments(std::vector<Argument> own) {
  return with_option_arguments(std::move(own), run_options());
}

Context context_of(const Arguments& arguments, Monitor& monitor) {
  auto context = read_options<Context>(options_of(arguments, run_options()));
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
  for (const OptionHelp& option : run_options()) {
    if (const Setting value = arguments[flag_of(option.key)]; value.given()) {
      overrides.set.push_back(option.key + "=" + value.text());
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
