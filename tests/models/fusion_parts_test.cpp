#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hgcn/data/seed_sites.hpp"
#include "hgcn/data/simulate.hpp"
#include "models/fusion/episodes.hpp"
#include "models/fusion/resemblance.hpp"
#include "models/fusion/site_channels.hpp"
#include "models/fusion/votes.hpp"

namespace hgcn::fusion {
namespace {

const Study& modular_study() {
  static const Study study = simulate({.rows = 40, .columns = 50, .links = 300});
  return study;
}

Search search_all(Index nodes, int width) {
  return {.begin = 0, .end = nodes, .width = width};
}

std::vector<Pair> all_pairs(const Study& study) {
  std::vector<Pair> pairs(study.pair_count());
  for (Index cell = 0; cell < study.pair_count(); ++cell) {
    pairs[cell] = {cell / study.columns(), cell % study.columns()};
  }
  return pairs;
}

std::vector<float> fill(const Source& source, std::span<const Pair> pairs, Side anchors) {
  const std::int64_t width = std::ssize(source.kinds());
  std::vector<float> matrix(pairs.size() * width);
  source.fill(Batch(pairs, anchors), {matrix.data(), width});
  return matrix;
}

TEST(FusionChance, GivesEachNodeItsDegree) {
  const Study& study = modular_study();
  const Chance chance(study);
  for (const Side side : kSides) {
    for (Index node = 0; node < study.nodes(side).size(); ++node) {
      double expected = 0;
      for (Index partner = 0; partner < study.nodes(other(side)).size(); ++partner) {
        expected += chance.of(pair_of(side, node, partner));
      }
      EXPECT_NEAR(expected, study.partners(side).degree(node), 0.03 * expected);
    }
  }
}

TEST(FusionNeighbours, AreTheLargestPositiveSimilaritiesApartFromSelf) {
  constexpr Index kNodes = 300;
  constexpr int kWidth = 7;
  // Coarse values, so that there are ties; the last node resembles only the first two.
  const auto similarity = [](Index a, Index b) {
    return a == kNodes - 1 ? static_cast<float>(b < 2) : Random(a * kNodes + b).below(90) - 20.0F;
  };
  const Neighbours found = nearest(search_all(kNodes, kWidth), first_nodes(kNodes),
                                   [&](Index begin, Index /*end*/, std::span<float> block) {
                                     for (Index cell = 0; cell < std::ssize(block); ++cell) {
                                       block[cell] =
                                           similarity(begin + cell / kNodes, cell % kNodes);
                                     }
                                   });
  for (Index node = 0; node < kNodes; ++node) {
    std::vector<Index> expected = first_nodes(kNodes);
    std::erase_if(expected, [&](Index i) { return i == node || similarity(node, i) <= 0; });
    std::ranges::stable_sort(expected, std::greater(),
                             [&](Index i) { return similarity(node, i); });
    expected.resize(node == kNodes - 1 ? 2 : kWidth);
    std::vector<Index> actual;
    std::ranges::transform(found[node], std::back_inserter(actual), &Neighbour::node);
    EXPECT_EQ(actual, expected);
  }
}

TEST(FusionNeighbours, SurpriseIsTheCosineOfLinksLessTheirChance) {
  const Study& study = modular_study();
  const Chance chance(study);
  const auto dot = [&](Index a, Index b) {
    double sum = 0;
    for (Index column = 0; column < study.columns(); ++column) {
      sum += (study.linked({a, column}) - chance.of({a, column})) *
             (study.linked({b, column}) - chance.of({b, column}));
    }
    return sum;
  };
  const Neighbours found =
      nearest_by_surprise(search_all(study.rows(), 5), study, Side::Rows, chance);
  int compared = 0;
  for (Index row = 0; row < study.rows(); ++row) {
    for (const auto [node, similarity] : found[row]) {
      EXPECT_NEAR(similarity, dot(row, node) / std::sqrt(dot(row, row) * dot(node, node)), 1e-4);
      ++compared;
    }
  }
  EXPECT_GT(compared, 100);
}

TEST(FusionNeighbours, WordsFindATranscriptThatContainsAnother) {
  Random random(3);
  TextLists sequences(30, {""});
  for (auto& own : sequences) {
    std::generate_n(std::back_inserter(own[0]), 600, [&] { return "ACGT"[random.below(4)]; });
  }
  sequences[4][0] = sequences[17][0].substr(100, 300);
  sequences[5].clear();
  const Neighbours found = nearest_by_words(search_all(30, 2), sequences);
  EXPECT_EQ(found[4].front().node, 17);
  EXPECT_GT(found[4].front().similarity, 0.5);
  EXPECT_LT(found[0].front().similarity, 0.05);
  EXPECT_TRUE(found[5].empty());
}

TEST(FusionVotes, EqualPlainSumsFromEitherAnchor) {
  const Study study = modular_study().without_links(
      hide_nodes(modular_study(), Side::Columns, 5, 1, Random()).front().hidden);
  const Chance chance(study);
  const auto neighbours = std::make_shared<const Neighbours>(
      nearest_by_profile(search_all(study.columns(), 6), study.nodes(Side::Columns).features));
  double top_sum = 0;
  int top_count = 0;
  for (Index column = 0; column < study.columns(); ++column) {
    top_sum += neighbours->table()[column * 6].similarity;
    top_count += (*neighbours)[column].empty() ? 0 : 1;
  }
  const Votes votes(study, chance, {{Side::Columns, "profiles", ""}, neighbours});
  const std::vector<Pair> pairs = all_pairs(study);
  const std::vector<float> by_row = fill(votes, pairs, Side::Rows);
  EXPECT_THAT(fill(votes, pairs, Side::Columns),
              ::testing::Pointwise(::testing::FloatNear(1e-4), by_row));

  for (std::size_t i = 0; i < pairs.size(); ++i) {
    double favour = 0;
    double excess = 0;
    double total = 0.02;
    double squares = 0.1;
    for (const auto [voter, similarity] : (*neighbours)[pairs[i].column]) {
      const double weight =
          study.partners(Side::Columns).degree(voter) > 0 ? similarity * top_count / top_sum : 0;
      const Pair vote{pairs[i].row, voter};
      const double expected =
          chance.place(Side::Rows, vote.row).on(chance.curve(Side::Columns, voter));
      favour += weight * study.linked(vote);
      excess += weight * (study.linked(vote) - expected);
      total += weight;
      squares += weight * weight;
    }
    const float* channels = &by_row[i * votes.kinds().size()];
    ASSERT_NEAR(channels[0], favour / total, 1e-4);
    ASSERT_NEAR(channels[1], excess / std::sqrt(squares), 1e-4);
  }
}

TEST(FusionSites, CountEachKindWhateverElseIsAsked) {
  const Study& study = modular_study();
  const std::unique_ptr<Source> sites = make_site_channels(study, Side::Columns);
  const std::vector<Pair> pairs = all_pairs(study);
  const std::vector<float> together = fill(*sites, pairs, Side::Columns);
  const std::size_t width = sites->kinds().size();
  std::size_t seen = 0;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const std::vector<float> alone = fill(*sites, std::span(&pairs[i], 1), Side::Rows);
    ASSERT_TRUE(std::ranges::equal(alone, std::span(together).subspan(i * width, width)));
    const std::vector<SeedSite> found =
        seed_sites(study.nodes(Side::Columns).sequences[pairs[i].column].at(0),
                   study.nodes(Side::Rows).sequences[pairs[i].row].at(0));
    for (int kind = 0; kind < kSiteKinds; ++kind) {
      ASSERT_NEAR(std::expm1(alone[kind]),
                  std::ranges::count(found, static_cast<SiteKind>(kind), &SeedSite::kind), 1e-4);
    }
    seen += found.size();
  }
  EXPECT_GT(seen, 100U);
}

TEST(FusionEpisodes, HideEachLinkInTurn) {
  const Study& study = modular_study();
  for (const auto& episodes :
       {hide_links(study, 4, 4, Random()), hide_nodes(study, Side::Columns, 4, 4, Random())}) {
    std::vector<Pair> hidden;
    for (const Episode& episode : episodes) {
      hidden.insert(hidden.end(), episode.hidden.begin(), episode.hidden.end());
    }
    std::ranges::sort(hidden);
    EXPECT_EQ(hidden, study.links());
  }
}

TEST(FusionEpisodes, HideTheNewestLinksEvenIfDatesAreCoarse) {
  const Study& study = modular_study();
  const auto dated = [&](int old_links, double old_date) {
    std::vector<double> dates(study.links().size(), 2020);
    std::fill_n(dates.begin(), old_links, old_date);
    const SideData& data = study.side_data();
    return Study(std::make_shared<const SideData>(data.types(), data.networks()), study.links(),
                 dates);
  };
  EXPECT_TRUE(Timeline(dated(200, 2010)).usable());
  EXPECT_EQ(hide_newest(dated(200, 2010), 0.1).hidden,
            std::vector(study.links().begin() + 200, study.links().end()));
  EXPECT_FALSE(Timeline(dated(0, 2010)).usable());
  EXPECT_FALSE(Timeline(dated(298, 2010)).usable());
  EXPECT_FALSE(Timeline(dated(200, NAN)).usable());
}

TEST(FusionEpisodes, NeverTeachThatAPairOfAnUnlinkedNodeIsFalse) {
  const Episode unlinked = hide_nodes(modular_study(), Side::Rows, 3, 1, Random()).front();
  const Study study = modular_study().without_links(unlinked.hidden);
  for (const Episode& episode : {link_episodes(study, false, Random()).front(),
                                 node_episodes(study, Side::Columns, Random()).front()}) {
    const Sample sample =
        draw_sample(study, study.without_links(episode.hidden), episode, Random());
    ASSERT_GT(std::ssize(sample.pairs), sample.links);
    for (std::int64_t i = 0; const Pair pair : sample.pairs) {
      ASSERT_EQ(study.linked(pair), i++ < sample.links);
      ASSERT_GT(study.partners(Side::Rows).degree(pair.row), 0);
    }
  }
}

}  // namespace
}  // namespace hgcn::fusion
