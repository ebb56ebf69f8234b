#pragma once

#include "hgcn/eval/jobs.hpp"

namespace hgcn {

/// "cpu" or "cuda", for a device of this machine.
std::string device_kind(const std::string& name);

/// Whether one fit can keep every thread busy, and several at once would waste memory.
bool is_large(const Study& study);

}  // namespace hgcn
