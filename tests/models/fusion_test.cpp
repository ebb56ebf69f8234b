#include <algorithm>
#include <numeric>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "comparison_support.hpp"
#include "hgcn/data/seed_sites.hpp"
#include "hgcn/data/simulate.hpp"
#include "hgcn/ops/device.hpp"
#include "support/errors.hpp"

namespace hgcn::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const Json kQuick = {{"epochs", 200}, {"members", 2}, {"batch", 256}};
const Json kBarely = {{"epochs", 5}, {"members", 2}, {"batch", 32}};

Json without(const std::vector<std::string>& kinds, Json options = kQuick) {
  options["without"] = kinds;
  return options;
}

/// The share of (held-out link, unknown pair) couples that `model` orders rightly, among the pairs
/// that `counts`.
template <class Counts>
double auroc(const Model& model, const Study& whole, Counts counts) {
  const std::vector<float> scores = to_floats(score_matrix(model));
  std::vector<float> found;
  std::vector<float> unknown;
  for (Index cell = 0; cell < whole.pair_count(); ++cell) {
    const Pair pair{cell / whole.columns(), cell % whole.columns()};
    if (!model.study().linked(pair) && counts(pair)) {
      (whole.linked(pair) ? found : unknown).push_back(scores[cell]);
    }
  }
  std::ranges::sort(unknown);
  double wins = 0;
  for (const float score : found) {
    const auto ties = std::ranges::equal_range(unknown, score);
    wins += (ties.begin() - unknown.begin()) + ties.size() / 2.0;
  }
  return wins / found.size() / unknown.size();
}

/// A simulated study in which every tenth row is new and a fifth of the other links is held out.
class FusionModel : public ::testing::Test {
 protected:
  static bool is_new(Pair pair) { return pair.row % 10 == 0; }
  static bool is_known(Pair pair) { return !is_new(pair); }

  static const Study& whole() {
    static const Study study = simulate().without_dates();
    return study;
  }
  static const Study& training() {
    static const Study study = [] {
      std::vector<Pair> links = whole().links();
      std::erase_if(links, [random = Random()](Pair link) mutable {
        return random.below(5) == 0 || is_new(link);
      });
      return whole().with_links(links);
    }();
    return study;
  }
  static const Model& model() {
    static const std::unique_ptr<Model> fitted = fit_method("fusion", training(), kQuick);
    return *fitted;
  }
  static std::vector<Pair> held_out() { return whole().without_links(training().links()).links(); }
};

TEST_F(FusionModel, OneFitBeatsPopularityOnKnownAndNewNodes) {
  const auto degree = fit_method("degree", training());
  EXPECT_GT(auroc(model(), whole(), is_known), auroc(*degree, whole(), is_known) + 0.1);
  EXPECT_GT(auroc(model(), whole(), is_new), auroc(*degree, whole(), is_new) + 0.1);
}

TEST_F(FusionModel, WorksFromLinksAloneAndGainsFromSideData) {
  const auto links_alone =
      fit_method("fusion", training(),
                 without({"genes", "groups", "ontology", "profiles", "seed sites", "sequences"}));
  const double alone = auroc(*links_alone, whole(), is_known);
  EXPECT_GT(alone, auroc(*fit_method("degree", training()), whole(), is_known) + 0.03);
  EXPECT_GT(auroc(model(), whole(), is_known), alone + 0.03);
  EXPECT_THAT(links_alone->attribute(to_tensor(held_out()))->kinds,
              ElementsAre("popularity", "links"));
  EXPECT_THAT(
      message_of([&] { links_alone->score_new(training().with_node(Side::Rows, {}), Side::Rows); }),
      HasSubstr("without side data for disease"));
}

TEST_F(FusionModel, NamesTheKindsThatCanBeLeftOut) {
  EXPECT_THAT(message_of([] { fit_method("fusion", training(), without({"gene"})); }),
              HasSubstr("cannot leave out 'gene'; this study has: dates, genes, groups"));
}

TEST_F(FusionModel, BlocksPairsAndMembersAgree) {
  const at::Tensor all = score_matrix(model());
  const at::Tensor rows = at::arange(whole().rows());
  const at::Tensor columns = at::arange(3).flip(0);
  const at::Tensor members = model().score_members(rows, columns).value();
  EXPECT_TRUE(members.mean(0).allclose(all.index_select(1, columns), 1e-4, 1e-4));
  EXPECT_FALSE(members[0].allclose(members[1], 1e-2, 1e-2));
  std::vector<Pair> list = held_out();
  list.push_back(list.front());
  Random().shuffle(list);
  const PairIndex pairs = to_tensor(list);
  EXPECT_TRUE(model().score_pairs(pairs).allclose(
      all.take(pairs.rows.mul(whole().columns()).add(pairs.columns)), 1e-4, 1e-4));
}

TEST_F(FusionModel, ANewNodeScoresLikeItsTwinWithoutLinks) {
  constexpr Index kTwin = 10;
  const Nodes& nodes = training().nodes(Side::Rows);
  const auto genes = training().side_data().relation(nodes.type, "gene")[kTwin];
  NewNode node{.neighbours = {{"gene", {genes.begin(), genes.end()}}},
               .sequences = nodes.sequences[kTwin],
               .ontology = nodes.ontology[kTwin]};
  if (nodes.features.present[kTwin] != 0) {
    const auto first = nodes.features.values.begin() + kTwin * nodes.features.width;
    node.features.assign(first, first + nodes.features.width);
  }
  const auto distance = [](const NewNode& added) {
    const at::Tensor scores =
        model().score_new(training().with_node(Side::Rows, added), Side::Rows);
    return scores.sub(score_matrix(model())[kTwin]).abs().mean().item<float>();
  };
  EXPECT_LT(distance(node), distance({}) / 5);
}

// The sites are taken out of the sequences themselves, and the same weights score the pairs again.
TEST_F(FusionModel, TheEffectOfSeedSitesIsWhatRemovingThemCosts) {
  std::vector<Nodes> types = training().side_data().types();
  const std::vector<Pair> pairs = held_out();
  std::vector<Index> had_site;
  for (Index i = 0; i < std::ssize(pairs); ++i) {
    const std::string& mirna = types[1].sequences[pairs[i].column].at(0);
    for (const SeedSite& site :
         seed_sites(mirna, whole().nodes(Side::Rows).sequences[pairs[i].row].at(0))) {
      types[0].sequences[pairs[i].row][0][site.core] = 'N';
      if (site.kind >= SiteKind::SevenmerM8) {
        had_site.push_back(i);
      }
    }
  }
  const std::unique_ptr<Model> blinded = ModelSpec("fusion", kQuick).make();
  blinded->restore({std::make_shared<const SideData>(types, training().side_data().networks()),
                    training().links()},
                   model().state(), at::kCPU);
  const PairIndex index = to_tensor(pairs);
  const at::Tensor cost = model().score_pairs(index).sub(blinded->score_pairs(index));

  const auto effect_of_sites = [&](const Model& fitted) {
    const Attribution found = fitted.attribute(index).value();
    const auto kind = std::ranges::find(found.kinds, "seed sites") - found.kinds.begin();
    return found.effects.select(1, kind).index_select(0, to_tensor(had_site));
  };
  const auto mean_cost = cost.index_select(0, to_tensor(had_site)).mean().item<float>();
  ASSERT_GT(mean_cost, 1);
  EXPECT_NEAR(effect_of_sites(model()).mean().item<float>(), mean_cost, 0.3 * mean_cost);
  EXPECT_LT(effect_of_sites(*blinded).max().item<float>(), 0.1 * mean_cost);
}

TEST_F(FusionModel, VotersAreLinkedToTheOtherEndAndComeMostSimilarFirst) {
  std::size_t count = 0;
  for (const Pair pair : held_out()) {
    const std::vector<Voter> voters = model().voters(pair);
    EXPECT_TRUE(std::ranges::is_sorted(voters, std::greater(), &Voter::similarity));
    for (const Voter& voter : voters) {
      ASSERT_TRUE(
          training().linked(pair_of(voter.side, voter.node, end_of(pair, other(voter.side)))));
      ASSERT_FALSE(is_new(pair) && voter.kind == "links");
    }
    count += voters.size();
  }
  EXPECT_GT(count, held_out().size());
}

TEST_F(FusionModel, PrecisionComesFromNodesWithAboutAsManyLinks) {
  const Precision few = model().precision_at(Side::Rows, 3, 10).value();
  const Precision many = model().precision_at(Side::Rows, 20, 10).value();
  EXPECT_LT(few.max_links, many.min_links);
  EXPECT_GT(many.precision, few.precision);
  EXPECT_GE(many.nodes, 10);
  EXPECT_EQ(model().precision_at(Side::Columns, 0, 10)->max_links, 0);
  EXPECT_EQ(model().precision_at(Side::Rows, 3, 5000)->k, 100);

  const std::unique_ptr<Model> restored = ModelSpec("fusion", kQuick).make();
  restored->restore(training(), model().state(), at::kCPU);
  EXPECT_EQ(restored->precision_at(Side::Rows, 20, 10)->precision, many.precision);
}

TEST(Fusion, PromisesNoMoreThanChanceOnRandomLinks) {
  // A fifth of the links is held out, so 0.04 of 0.84 unknown pairs are hits.
  const Study study = profiled_study(150, 80, Profiles::Most, 0.2);
  const auto model = fit_method("fusion", study, kQuick);
  EXPECT_NEAR(model->precision_at(Side::Rows, 13, 20)->precision, 0.04 / 0.84, 0.015);
}

TEST(Fusion, WithDatesFavoursTheNodesThatGainedLinksLately) {
  // Every column has 20 links, but the even ones got theirs later.
  const Study blank = profiled_study(100, 60, Profiles::None);
  std::vector<Pair> links;
  std::vector<double> dates;
  Random random(5);
  for (Index column = 0; column < blank.columns(); ++column) {
    for (int i = 0; i < 20; ++i) {
      links.push_back({static_cast<Index>(random.below(blank.rows())), column});
      dates.push_back(random.uniform() * (column % 2 == 0 ? 3 : 1));
    }
  }
  const Study study(
      std::make_shared<const SideData>(blank.side_data().types(), std::vector<Network>()), links,
      dates);
  const auto lead_of_even = [&](const Json& options) {
    const at::Tensor means =
        score_matrix(*fit_method("fusion", study, options)).mean(0).view({-1, 2}).mean(0);
    return means[0].sub(means[1]).item<float>();
  };
  EXPECT_GT(lead_of_even(kQuick), 1);
  EXPECT_NEAR(lead_of_even(without({"dates"})), 0, 0.2);
}

TEST(Fusion, GivesFiniteScoresOnTheBarestStudies) {
  const Study study = profiled_study(3, 2, Profiles::Most);
  const std::vector<Pair> complete = {{0, 0}, {0, 1}, {1, 0}, {1, 1}, {2, 0}, {2, 1}};
  for (const std::size_t links : {1, 2, 5, 6}) {
    const auto model =
        fit_method("fusion", study.with_links(std::span(complete).first(links)), kBarely);
    EXPECT_TRUE(score_matrix(*model).isfinite().all().item<bool>()) << links;
  }
}

TEST(Fusion, DoesNotDependOnTheThreadCount) {
  const auto scores = [](int threads) {
    const ThreadLimit limit(threads);
    return score_matrix(*fit_method("fusion", simulate(), {{"epochs", 20}}));
  };
  EXPECT_TRUE(scores(1).equal(scores(3)));
}

TEST_F(FusionModel, RefusesANeighbourThatDoesNotExist) {
  State state = model().state();
  state.at("rows.links.cosine.neighbours").fill_(whole().rows());
  EXPECT_THAT(
      message_of([&] { ModelSpec("fusion", kQuick).make()->restore(training(), state, at::kCPU); }),
      HasSubstr("outside 0 to"));
}

}  // namespace
}  // namespace hgcn::testing
