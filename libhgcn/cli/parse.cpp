#include "parse.hpp"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/core/version.hpp"
#include "hgcn/ops/device.hpp"

namespace hgcn::cli {
namespace {

using enum Argument::Kind;

void describe(CLI::App& app, const Command& command) {
  CLI::App* parser = app.add_subcommand(command.name, command.help);
  for (const Argument& argument : command.arguments) {
    if (argument.kind == Flag) {
      parser->add_flag(argument.name)->description(argument.help);
      continue;
    }
    parser->add_option(argument.name)
        ->description(argument.help)
        ->type_name(argument.value_name)
        ->required(argument.kind == Required)
        ->multi_option_policy(argument.kind == Repeated ? CLI::MultiOptionPolicy::TakeAll
                                                        : CLI::MultiOptionPolicy::Throw);
  }
}

Arguments collect(const CLI::App& parser, const Command& command) {
  Json values = Json::object();
  for (const Argument& argument : command.arguments) {
    const std::vector<std::string>& typed = parser.get_option(argument.name)->results();
    if (argument.kind == Repeated && !typed.empty()) {
      values[argument.name] = typed;
    } else if (typed.size() > 1) {
      throw InputError(argument.name + " is given more than once");
    } else if (!typed.empty()) {
      values[argument.name] = argument.kind == Flag ? Json(true) : Json(typed.front());
    }
  }
  return values;
}

}  // namespace

std::optional<Invocation> parse(const std::vector<Command>& commands, int argc, char** argv) {
  CLI::App app("Ranks the unknown links between two kinds of node, such as diseases and miRNAs.",
               "hgcn");
  app.set_version_flag("--version", "hgcn " + version() + " (Torch " + torch_version() + ")");
  app.require_subcommand(1);
  std::vector<std::string> names;
  for (const Command& command : commands) {
    describe(app, command);
    names.push_back(command.name);
  }
  const std::string name = argc > 1 ? argv[1] : "";
  const auto command = std::ranges::find(commands, name, &Command::name);
  if (argc == 1) {
    throw InputError("a command is needed\n\n" + app.help());
  }
  if (command == commands.end() && !name.starts_with('-')) {
    throw InputError("unknown command '" + name + "'; " + suggest(name, names));
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what() +
                     ("; see 'hgcn " + (command == commands.end() ? "" : name + " ") + "--help'"));
  }
  const CLI::App& chosen = *app.get_subcommands().front();
  const Command& typed = *std::ranges::find(commands, chosen.get_name(), &Command::name);
  return Invocation{typed, collect(chosen, typed)};
}

}  // namespace hgcn::cli
