#pragma once

#include <filesystem>
#include <string>

#include "hgcn/core/setting.hpp"

namespace hgcn {

/// Parses one YAML document; `origin` names it in messages. A scalar stays text unless it is a
/// number or flag that prints back as written, so `007` survives. Throws `InputError`, with the
/// line, for bad syntax, a repeated key, or a size, nesting or alias count past the limits.
Setting parse_yaml(const std::string& text, const std::string& origin);
Setting read_yaml(const std::filesystem::path& file);

/// YAML that `parse_yaml` reads back as the same settings.
std::string to_yaml(const Json& value);

}  // namespace hgcn
