#include "hgcn/pipeline/train.hpp"

#include "commands.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/files.hpp"

namespace hgcn::cli {

Command train_command() {
  const auto run = [](const Arguments& arguments, Monitor& monitor) {
    const Config config = config_of(arguments, monitor);
    const LoadedStudy data = load_study(config);
    const std::string file = arguments["--out"].text();
    {
      const AtomicFile fail_before_training(file);
    }
    save_model(train(data, config.models.front(), config.context), file);
    monitor.note("Saved " + config.models.front().label() + ", fitted on " +
                 with_commas(std::ssize(data.study.links())) +
                 (data.summary.simulated ? " simulated" : "") + " links, to " + file + ".");
  };
  return {"train", "Fit the config's model on all links and save it.",
          with_config_arguments(
              {{"--out", Argument::Kind::Required, "MODEL", "The .safetensors file to write."}}),
          run};
}

}  // namespace hgcn::cli
