#include "hgcn/data/simulate.hpp"

#include <algorithm>
#include <iostream>

#include "commands.hpp"
#include "hgcn/core/options.hpp"
#include "hgcn/ops/device.hpp"

namespace hgcn::cli {
namespace {

std::string flag_of(std::string key) {
  std::ranges::replace(key, '_', '-');
  return "--" + key;
}

}  // namespace

Command simulate_command() {
  SimulationOptions defaults;
  const std::vector<OptionHelp> sizes = OptionTable(defaults).help();
  std::vector<Argument> own = {
      {"--out", Argument::Kind::Required, "DIR", "The folder for config.yaml and its tables."}};
  for (const OptionHelp& size : sizes) {
    own.push_back({flag_of(size.key), Argument::Kind::Optional, "N", size.help});
  }
  const auto run = [sizes](const Arguments& arguments, Monitor& monitor) {
    Setting given;
    for (const OptionHelp& size : sizes) {
      given = given.with(size.key, arguments[flag_of(size.key)].json(), flag_of(size.key));
    }
    const Context context = context_of(arguments, monitor);
    const ThreadLimit threads(context.threads);
    const auto config = write_simulation(arguments["--out"].text(),
                                         read_options<SimulationOptions>(given), context);
    monitor.note("Wrote a simulated study, which says nothing about biology.");
    std::cout << config.string() << '\n';
  };
  return {"simulate", "Write a simulated study with its config.", with_run_arguments(own), run};
}

}  // namespace hgcn::cli
