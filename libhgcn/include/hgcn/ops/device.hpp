#pragma once

#include <string>

#include <c10/core/Device.h>

namespace hgcn {

/// The device that "auto", "cpu", "cuda" or "cuda:N" stands for. Throws `InputError` for any other
/// name, and for a GPU that is not there.
c10::Device resolve_device(const std::string& name);

/// The version of Torch that the library was built against.
std::string torch_version();

/// Limits the library and Torch to `threads` CPU threads while it lives; 0 changes nothing.
class ThreadLimit {
 public:
  explicit ThreadLimit(int threads);
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit();

 private:
  int previous_;
};

}  // namespace hgcn
