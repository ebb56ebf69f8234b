#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace hgcn {

/// A running XXH128 hash, as `xxh128sum` prints it. It detects damage and names cached content; it
/// is no defence against forgery.
class Checksum {
 public:
  Checksum();
  ~Checksum();

  Checksum& add(std::string_view bytes);
  /// The bytes of a contiguous range of plain values.
  template <class Values>
  Checksum& add_values(const Values& values) {
    const auto bytes = std::as_bytes(std::span(values));
    return add({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }

  /// 32 hexadecimal digits.
  std::string hex() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hgcn
