#pragma once

#include <array>
#include <vector>

#include "hgcn/data/study.hpp"

namespace hgcn::fusion {

/// One value for each side.
template <class Value>
struct BySide {
  std::array<Value, 2> values;

  Value& operator[](Side side) { return values[static_cast<int>(side)]; }
  const Value& operator[](Side side) const { return values[static_cast<int>(side)]; }
};

/// The probability of each link if nothing but degrees mattered: `ab / (1 + ab)`, with a fitness
/// `a` or `b` for each node that makes its expected degree the observed one.
///
/// A node's probabilities are kept as a curve over the fitness of its partner. Curves add, so the
/// expected vote of any number of neighbours costs one look-up.
class Chance {
 public:
  static constexpr int kKnots = 8;
  using Curve = std::array<float, kKnots>;

  /// Where a node lies on the curves of the other side: weights on a knot and on the next one.
  struct Place {
    int knot = 0;
    float lower = 0;
    float upper = 0;

    float on(const Curve& curve) const { return lower * curve[knot] + upper * curve[knot + 1]; }
    void add_to(Curve& weights) const {
      weights[knot] += lower;
      weights[knot + 1] += upper;
    }
  };

  explicit Chance(const Study& study);

  const Curve& curve(Side side, Index node) const { return curves_[side][node]; }
  const Place& place(Side side, Index node) const { return places_[side][node]; }
  float of(Pair pair) const {
    return place(Side::Columns, pair.column).on(curve(Side::Rows, pair.row));
  }

 private:
  BySide<std::vector<Curve>> curves_;
  BySide<std::vector<Place>> places_;
};

/// `sum += weight * curve`.
inline void add_scaled(Chance::Curve& sum, float weight, const Chance::Curve& curve) {
  for (int knot = 0; knot < Chance::kKnots; ++knot) {
    sum[knot] += weight * curve[knot];
  }
}

}  // namespace hgcn::fusion
