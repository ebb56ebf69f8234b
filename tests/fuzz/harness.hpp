#pragma once

#include <string>
#include <string_view>

#include "hgcn/core/setting.hpp"

namespace hgcn::fuzz {

/// Each target defines this. It may throw `InputError` and nothing else.
void try_input(std::string_view input);

/// Ends the run, as a finding, unless `holds`.
void expect(bool holds, const char* claim);

/// Writes a file into the scratch folder that `load` reads from.
void put_file(const std::string& name, std::string_view bytes);

/// Loads a `data` section, in which the frame `known` is a small table of links, and checks what
/// must hold for every study.
void load(const Setting& data);

}  // namespace hgcn::fuzz
