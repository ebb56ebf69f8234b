#pragma once

#include <string_view>

#include "io/records.hpp"

namespace hgcn {

/// The separator of a table that starts with `text`.
char find_separator(std::string_view text, const TextFormat& format);

}  // namespace hgcn
