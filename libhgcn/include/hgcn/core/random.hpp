#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <string_view>
#include <utility>

namespace hgcn {

/// A splittable random stream (SplitMix64). Unlike `<random>`, it gives the same numbers with every
/// standard library. Give each piece of work its own `split`, so that order cannot change results.
class Random {
 public:
  explicit Random(std::uint64_t seed = 0) : state_(mix(seed + kGolden)) {}

  /// An independent stream, named by `key`. This stream does not advance.
  [[nodiscard]] Random split(std::uint64_t key) const { return Random(state_ ^ mix(~key)); }
  [[nodiscard]] Random split(std::string_view key) const {
    Random stream = *this;
    for (const unsigned char letter : key) {
      stream = stream.split(letter);
    }
    return stream;
  }

  std::uint64_t next() { return mix(state_ += kGolden); }

  /// An integer in [0, bound).
  std::int64_t below(std::int64_t bound) {
    return static_cast<std::int64_t>((static_cast<__uint128_t>(next()) * bound) >> 64U);
  }

  /// A number in [0, 1).
  double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

  /// A standard normal number.
  double normal() {
    const double radius = std::sqrt(-2 * std::log1p(-uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  template <class Items>
  void shuffle(Items& items) {
    for (auto left = static_cast<std::int64_t>(items.size()); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  static constexpr std::uint64_t kGolden = 0x9e3779b97f4a7c15;

  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31U);
  }

  std::uint64_t state_;
};

}  // namespace hgcn
