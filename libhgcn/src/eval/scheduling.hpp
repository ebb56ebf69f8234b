#pragma once

#include "hgcn/eval/jobs.hpp"

namespace hgcn {

/// Whether one fit can keep every thread busy, and several at once would waste memory.
bool is_large(const Study& study);

}  // namespace hgcn
