#pragma once

#include <string>

#include "hgcn/core/error.hpp"

namespace hgcn::testing {

/// The message of the `Kind` that `action` throws, or "no error".
template <class Kind = InputError, class Action>
std::string message_of(const Action& action) {
  try {
    action();
  } catch (const Kind& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace hgcn::testing
