#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "hgcn/pipeline/config.hpp"

// CLI11 is slow to compile, so only parse.cpp sees it; each command describes itself with these.
namespace hgcn::cli {

/// One argument of a command. `name` is `CONFIG` for a positional, or `--out`.
struct Argument {
  enum class Kind { Required, Optional, Repeated, Flag };

  std::string name;
  Kind kind = Kind::Optional;
  /// What stands for its value in the help, such as `DIR`.
  std::string value_name;
  std::string help;
};

/// What was typed, by argument name. A flag that was given is `true`.
using Arguments = Setting;

struct Command {
  std::string name;
  std::string help;
  std::vector<Argument> arguments;
  /// Prints results to stdout and throws on failure.
  std::function<void(const Arguments& arguments, Monitor& monitor)> run;
};

/// One `--key` for each of `options`, after `own`.
std::vector<Argument> with_option_arguments(std::vector<Argument> own,
                                            const std::vector<OptionHelp>& options);
/// What was typed for those, by key.
Setting options_of(const Arguments& arguments, const std::vector<OptionHelp>& options);

template <class Options>
std::vector<OptionHelp> help_of() {
  Options defaults;
  return OptionTable(defaults).help();
}

/// `--seed`, `--threads` and `--device`, after `own`.
std::vector<Argument> with_run_arguments(std::vector<Argument> own);
Context context_of(const Arguments& arguments, Monitor& monitor);

/// `CONFIG`, `--set`, `--data` and the run arguments, around `own`.
std::vector<Argument> with_config_arguments(std::vector<Argument> own);
Config config_of(const Arguments& arguments, Monitor& monitor);

Command check_command();
Command evaluate_command();
Command train_command();
Command predict_command();
Command explain_command();
Command tune_command();
Command embed_command();
Command simulate_command();
Command options_command();

}  // namespace hgcn::cli
