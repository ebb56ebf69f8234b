#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hgcn/core/context.hpp"
#include "hgcn/data/load.hpp"
#include "hgcn/models/registry.hpp"

namespace hgcn {

/// Changes to a config file, from the command line or from Python.
struct Overrides {
  /// Each is `dotted.key=value`, with the value in YAML.
  std::vector<std::string> set;
  /// Replaces `data.root`; relative to the working folder.
  std::filesystem::path data;
};

/// A config whose top-level keys, models and run settings have been checked.
struct Config {
  /// The whole document. The sections `data`, `evaluation` and `tune` are read by their users.
  Setting settings;
  /// What relative paths start from.
  std::filesystem::path folder;
  /// `model` first, then `compare`.
  std::vector<ModelSpec> models;
  Context context;
  /// The file and overrides as arguments of the command, quoted for a shell; empty without a file.
  std::string arguments;
};

/// These throw `InputError` with the file, line and key.
Config read_config(const std::filesystem::path& file, const Overrides& overrides = {});
Config make_config(const Setting& settings, const std::filesystem::path& folder = ".");

/// Reads the config's `data` section.
LoadedStudy load_study(const Config& config, const Frames& frames = {});

}  // namespace hgcn
