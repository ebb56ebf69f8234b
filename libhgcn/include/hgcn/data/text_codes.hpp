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
/// so it is an open-addressing table, small enough to stay in the cache, in which a short text is
/// compared as one number.
class TextCodes {
 public:
  static constexpr Index kAbsent = -1;

  TextCodes() : TextCodes(0) {}
  /// `expected` texts fit without the table growing.
  explicit TextCodes(std::size_t expected);

  Index size() const { return static_cast<Index>(ends_.size() - 1); }
  std::string_view operator[](Index code) const {
    return {&bytes_[ends_[code]], ends_[code + 1] - ends_[code]};
  }

  Index find(std::string_view text) const { return slots_[place_of(text, digest(text))]; }
  /// The same, but faster, for a text from whose start 8 bytes may be read.
  Index find_padded(std::string_view text) const {
    if (text.size() >= kWord) {
      return find(text);
    }
    const std::uint64_t kept = (std::uint64_t{1} << (8 * text.size())) - 1;
    const char* const bytes = text.data();
    return slots_[place_of(text, text.size() << 56U | (load<std::uint64_t>(bytes) & kept))];
  }
  /// The text's code, which is `size()` before the call if it is new.
  Index add(std::string_view text);

 private:
  static constexpr std::size_t kWord = sizeof(std::uint64_t);
  static constexpr std::size_t kSlotsPerText = 3;
  static constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
  /// Set in the digest of a text of `kWord` bytes or more.
  static constexpr std::uint64_t kLong = std::uint64_t{1} << 63U;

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

  /// A short text's bytes and size, which tell it from every other; a long one's hash.
  static std::uint64_t digest(std::string_view text) {
    const char* const bytes = text.data();
    const std::uint64_t size = text.size();
    if (size >= kWord) {
      std::uint64_t bits = size;
      for (std::size_t at = 0; at + kWord < size; at += kWord) {
        bits = mix(bits ^ load<std::uint64_t>(bytes + at));
      }
      return mix(bits ^ load<std::uint64_t>(bytes + size - kWord)) | kLong;
    }
    std::uint64_t bits = size << 56U;
    for (std::size_t at = 0; at < size; ++at) {
      bits |= load<std::uint8_t>(bytes + at) << (8 * at);
    }
    return bits;
  }

  std::size_t place_of(std::string_view text, std::uint64_t bits) const {
    for (std::size_t place = bits * kOdd >> shift_;; place = (place + 1) & (slots_.size() - 1)) {
      const Index code = slots_[place];
      if (code == kAbsent ||
          (digests_[code] == bits && (text.size() < kWord || (*this)[code] == text))) {
        return place;
      }
    }
  }
  void make_slots(std::size_t texts);

  /// Codes; their number is 2 to the power of `64 - shift_`.
  std::vector<Index> slots_;
  int shift_ = 0;
  /// By code.
  std::vector<std::uint64_t> digests_;
  std::string bytes_;
  std::vector<std::size_t> ends_ = {0};
};

}  // namespace hgcn
