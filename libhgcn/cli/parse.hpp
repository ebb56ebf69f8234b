#pragma once

#include <optional>

#include "commands.hpp"

namespace hgcn::cli {

/// The command that was typed, with its arguments.
struct Invocation {
  const Command& command;
  Arguments arguments;
};

/// Nothing if help or the version was asked for, and has been printed. Throws `InputError` for bad
/// usage.
std::optional<Invocation> parse(const std::vector<Command>& commands, int argc, char** argv);

}  // namespace hgcn::cli
