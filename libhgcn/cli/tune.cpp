#include "hgcn/pipeline/tune.hpp"

#include <iostream>

#include "commands.hpp"

namespace hgcn::cli {

Command tune_command() {
  const auto run = [](const Arguments& arguments, Monitor& monitor) {
    const Config config = config_of(arguments, monitor);
    const std::filesystem::path folder = arguments["--out"].text();
    const LoadedStudy data = load_study(config);
    const Tuning tuning = tune(config, data, {folder});
    std::cout << (data.summary.simulated ? "The data are simulated.\n\n" : "")
              << format_tuning(tuning) << std::flush;
    monitor.note("The winning config is " + (folder / "best.yaml").string() +
                 ". `hgcn evaluate` measures it on the links that were set aside.");
  };
  return {"tune", "Search the options in the config's tune.space on inner folds.",
          with_config_arguments({{"--out", Argument::Kind::Required, "DIR",
                                  "The folder for best.yaml and tuning.json. An interrupted "
                                  "search resumes from it."}}),
          run};
}

}  // namespace hgcn::cli
