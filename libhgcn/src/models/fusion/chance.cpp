#include "models/fusion/chance.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace hgcn::fusion {
namespace {

/// The linked nodes of one side that have the same degree, and so the same fitness.
struct DegreeClass {
  double nodes = 0;
  double fitness = 0;
};
using Classes = std::map<Index, DegreeClass>;

BySide<Classes> fit_classes(const Study& study) {
  // A node that is linked to everything has no finite fitness, so this must not run to the limit.
  constexpr int kRounds = 10;
  BySide<Classes> classes;
  for (const Side side : kSides) {
    for (Index node = 0; node < study.nodes(side).size(); ++node) {
      if (const Index degree = study.partners(side).degree(node); degree > 0) {
        DegreeClass& own = classes[side][degree];
        own = {own.nodes + 1, degree / std::sqrt(static_cast<double>(study.links().size()))};
      }
    }
  }
  for (int round = 0; round < kRounds; ++round) {
    for (const Side side : kSides) {
      for (auto& [degree, own] : classes[side]) {
        double slope = 0;
        for (const auto& [unused, partner] : classes[other(side)]) {
          slope += partner.nodes * partner.fitness / (1 + own.fitness * partner.fitness);
        }
        own.fitness = degree / slope;
      }
    }
  }
  return classes;
}

/// Geometric steps that span the fitness of these classes.
Chance::Curve knots_of(const Classes& classes) {
  const double low = classes.empty() ? 1 : classes.begin()->second.fitness;
  const double high = std::max(2 * low, classes.empty() ? 1 : classes.rbegin()->second.fitness);
  Chance::Curve knots;
  for (int knot = 0; knot < Chance::kKnots; ++knot) {
    knots[knot] = low * std::pow(high / low, knot / (Chance::kKnots - 1.0));
  }
  return knots;
}

Chance::Place place_among(const Chance::Curve& knots, float fitness) {
  const int knot =
      std::upper_bound(knots.begin() + 1, knots.end() - 1, fitness) - knots.begin() - 1;
  const float upper = (fitness - knots[knot]) / (knots[knot + 1] - knots[knot]);
  return {.knot = knot, .lower = 1 - upper, .upper = upper};
}

}  // namespace

Chance::Chance(const Study& study) {
  const BySide<Classes> classes = fit_classes(study);
  for (const Side side : kSides) {
    const Curve own_knots = knots_of(classes[side]);
    const Curve partner_knots = knots_of(classes[other(side)]);
    curves_[side].resize(study.nodes(side).size());
    places_[side].resize(study.nodes(side).size());
    for (Index node = 0; node < study.nodes(side).size(); ++node) {
      if (const Index degree = study.partners(side).degree(node); degree > 0) {
        const auto fitness = static_cast<float>(classes[side].at(degree).fitness);
        places_[side][node] = place_among(own_knots, fitness);
        std::ranges::transform(partner_knots, curves_[side][node].begin(),
                               [&](float knot) { return fitness * knot / (1 + fitness * knot); });
      }
    }
  }
}

}  // namespace hgcn::fusion
