#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "hgcn/data/adjacency.hpp"

namespace hgcn {

/// Numbers distinct texts in the order in which they come. Reading a large network is mostly this,
/// so it is an open-addressing table in which a short text is compared without leaving its slot.
class TextCodes {
 public:
  static constexpr Index kAbsent = -1;

  TextCodes() : TextCodes(0) {}
  /// `expected` texts fit without the table growing.
  explicit TextCodes(std::size_t expected)
      : last_slot_(std::bit_ceil(2 * expected + 2) - 1), slots_(last_slot_ + 1) {}

  Index size() const { return static_cast<Index>(ends_.size() - 1); }
  std::string_view operator[](Index code) const {
    return {&bytes_[ends_[code]], ends_[code + 1] - ends_[code]};
  }

  Index find(std::string_view text) const { return slots_[place_of(text, digest(text))].code; }
  /// Starts to bring what `find` will read into the cache.
  void prefetch(std::string_view text) const {
    __builtin_prefetch(&slots_[mix(digest(text)) & last_slot_]);
  }
  /// The text's code, which is `size()` before the call if it is new.
  Index add(std::string_view text);

 private:
  struct Slot {
    std::uint64_t digest = 0;
    std::uint32_t size = 0;
    Index code = kAbsent;
  };

  static constexpr std::size_t kWord = sizeof(std::uint64_t);
  static constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;

  template <class Word>
  static std::uint64_t load(const char* bytes) {
    Word word{};
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }
  static std::uint64_t mix(std::uint64_t bits) {
    const __uint128_t product = static_cast<__uint128_t>(bits) * kOdd;
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
  }

  /// With its size, this tells a text of up to `kWord` bytes from every other.
  static std::uint64_t digest(std::string_view text) {
    const char* const bytes = text.data();
    const std::size_t size = text.size();
    if (size > kWord) {
      std::uint64_t bits = size;
      for (std::size_t at = 0; at + kWord < size; at += kWord) {
        bits = mix(bits ^ load<std::uint64_t>(bytes + at));
      }
      return bits ^ load<std::uint64_t>(bytes + size - kWord);
    }
    if (size >= kWord / 2) {
      return load<std::uint32_t>(bytes) << 32U | load<std::uint32_t>(bytes + size - kWord / 2);
    }
    const auto byte = [&](std::size_t at) { return load<std::uint8_t>(bytes + at); };
    return size == 0 ? 0 : byte(0) << 16U | byte(size / 2) << 8U | byte(size - 1);
  }

  std::size_t place_of(std::string_view text, std::uint64_t bits) const {
    for (std::size_t place = mix(bits);; ++place) {
      const Slot& slot = slots_[place &= last_slot_];
      if (slot.code == kAbsent || (slot.digest == bits && slot.size == text.size() &&
                                   (text.size() <= kWord || (*this)[slot.code] == text))) {
        return place;
      }
    }
  }

  /// One less than a power of two.
  std::size_t last_slot_;
  std::vector<Slot> slots_;
  std::string bytes_;
  std::vector<std::size_t> ends_ = {0};
};

}  // namespace hgcn
