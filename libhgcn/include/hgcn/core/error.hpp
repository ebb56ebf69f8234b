#pragma once

#include <stdexcept>

namespace hgcn {

/// Anything that stops a run. The message is written for the user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A fault in a file, an option or a request. The message gives the place, the cause and a remedy.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The run's `Monitor` asked it to stop.
class Cancelled : public Error {
 public:
  Cancelled() : Error("interrupted") {}
};

}  // namespace hgcn
