#include "hgcn/pipeline/evaluate.hpp"

#include <iostream>

#include "commands.hpp"
#include "hgcn/report/evaluation_report.hpp"

namespace hgcn::cli {

Command evaluate_command() {
  const auto run = [](const Arguments& arguments, Monitor& monitor) {
    const Config config = config_of(arguments, monitor);
    // Names a mistake in the options before a large study is read.
    evaluation_options(config);
    const std::filesystem::path folder =
        arguments["--out"].given() ? arguments["--out"].text() : "";
    const Evaluation evaluation = evaluate(config, load_study(config), {folder});
    std::cout << format_evaluation(evaluation) << std::flush;
    for (const std::string& notice : evaluation.comparison.notices) {
      monitor.note(notice);
    }
    if (!folder.empty()) {
      monitor.note("The report is " + (folder / "report.html").string() + ".");
    }
  };
  return {"evaluate", "Compare the config's models on held-out links.",
          with_config_arguments(
              {{"--out", Argument::Kind::Optional, "DIR",
                "The folder for metrics.json, folds.tsv, report.html and figures. An interrupted "
                "run resumes from it."}}),
          run};
}

}  // namespace hgcn::cli
