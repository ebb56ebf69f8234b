#include "hgcn/data/simulate.hpp"

#include <iostream>

#include "commands.hpp"
#include "hgcn/core/options.hpp"
#include "hgcn/ops/device.hpp"

namespace hgcn::cli {

Command simulate_command() {
  const auto run = [](const Arguments& arguments, Monitor& monitor) {
    const Setting given = options_of(arguments, help_of<SimulationOptions>());
    const Context context = context_of(arguments, monitor);
    const ThreadLimit threads(context.threads);
    const auto config = write_simulation(arguments["--out"].text(),
                                         read_options<SimulationOptions>(given), context);
    monitor.note("Wrote a simulated study, which says nothing about biology.");
    std::cout << config.string() << '\n';
  };
  return {"simulate", "Write a simulated study with its config.",
          with_run_arguments(with_option_arguments({{"--out", Argument::Kind::Required, "DIR",
                                                     "The folder for config.yaml and its tables."}},
                                                   help_of<SimulationOptions>())),
          run};
}

}  // namespace hgcn::cli
