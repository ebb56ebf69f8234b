#include "hgcn/pipeline/check.hpp"

#include <iostream>

#include "commands.hpp"
#include "hgcn/core/error.hpp"

namespace hgcn::cli {

Command check_command() {
  const auto run = [](const Arguments& arguments, Monitor& monitor) {
    const ReadSummary summary = check_config(config_of(arguments, monitor));
    std::cout << format_summary(summary) << std::flush;
    if (!summary.problems.empty()) {
      std::string causes;
      for (const std::string& problem : summary.problems) {
        causes += (causes.empty() ? "" : "\n") + problem;
      }
      throw InputError(causes);
    }
    std::cout << "\nNothing was found that would stop a run.\n";
  };
  return {"check", "Show what was read, merged and dropped, and what would stop a run.",
          with_config_arguments({}), run};
}

}  // namespace hgcn::cli
