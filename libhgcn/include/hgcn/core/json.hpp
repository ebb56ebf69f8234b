#pragma once

#include <nlohmann/json_fwd.hpp>

namespace hgcn {

/// A JSON value that keeps the order of its keys. Include `<nlohmann/json.hpp>` to look inside one.
using Json = nlohmann::ordered_json;

}  // namespace hgcn
