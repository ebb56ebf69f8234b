#include <iostream>

#include "commands.hpp"
#include "hgcn/pipeline/reference.hpp"

namespace hgcn::cli {

Command options_command() {
  const auto run = [](const Arguments& arguments, Monitor& /*monitor*/) {
    std::cout << option_reference(arguments["NAME"].given() ? arguments["NAME"].text() : "");
  };
  return {
      "options",
      "List the models and every option, with its default.",
      {{"NAME", Argument::Kind::Optional, "TEXT", "Only this model, or run, evaluation or tune."}},
      run};
}

}  // namespace hgcn::cli
