#include <algorithm>

#include <fmt/format.h>

#include "hgcn/core/text.hpp"
#include "hgcn/report/shortlist.hpp"

namespace hgcn {

Validation::Validation(Study study, Side side, std::span<const Pair> independent)
    : study_(std::move(study)),
      side_(side),
      independent_(study_.with_links(independent).partners(side)),
      listed_(independent_.rows()) {}

std::optional<bool> Validation::confirms(Pair pair) const {
  const Index query = end_of(pair, side_);
  if (independent_.degree(query) == 0) {
    return std::nullopt;
  }
  return independent_.contains(query, end_of(pair, other(side_)));
}

void Validation::count(std::span<const RankedPair> listed) {
  for (const RankedPair& candidate : listed) {
    if (const auto found = confirms(candidate.pair); found && !study_.linked(candidate.pair)) {
      ++listed_[end_of(candidate.pair, side_)];
      hits_ += *found ? 1 : 0;
    }
  }
}

std::int64_t Validation::hits_of_popularity(Index query, std::span<const Index> order) const {
  std::int64_t hits = 0;
  std::int64_t left = listed_[query];
  for (auto partner = order.begin(); partner != order.end() && left > 0; ++partner) {
    if (!study_.partners(side_).contains(query, *partner)) {
      --left;
      hits += independent_.contains(query, *partner) ? 1 : 0;
    }
  }
  return hits;
}

std::string Validation::summary() const {
  const Adjacency& known = study_.partners(side_);
  const std::vector<Index> order = by_popularity(study_, other(side_));
  std::int64_t listed = 0;
  std::int64_t queries = 0;
  double by_chance = 0;
  double by_popularity_alone = 0;
  for (Index query = 0; query < known.rows(); ++query) {
    if (listed_[query] > 0) {
      const auto findable = std::ranges::count_if(
          independent_[query], [&](Index partner) { return !known.contains(query, partner); });
      listed += listed_[query];
      ++queries;
      by_chance +=
          static_cast<double>(listed_[query] * findable) / (known.columns() - known.degree(query));
      by_popularity_alone += static_cast<double>(hits_of_popularity(query, order));
    }
  }
  const std::string& type = study_.nodes(side_).type;
  if (listed == 0) {
    return fmt::format(
        "There is no hit rate: the independent list covers no {} that has candidates here.", type);
  }
  const auto percent = [&](double hits) { return 100 * hits / static_cast<double>(listed); };
  return fmt::format(
      "The independent list has {} of the {} new candidates{}: a hit rate of {:.1f}%, against a "
      "base rate of {:.1f}% for candidates picked at random and {:.1f}% for the most popular ones.",
      with_commas(hits_), with_commas(listed),
      queries == 1 ? ""
                   : fmt::format(" of the {} {} nodes that it covers", with_commas(queries), type),
      percent(static_cast<double>(hits_)), percent(by_chance), percent(by_popularity_alone));
}

}  // namespace hgcn
