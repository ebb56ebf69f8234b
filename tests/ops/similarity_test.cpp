#include "hgcn/ops/similarity.hpp"

#include <gmock/gmock.h>

#include "support/plain_matrix.hpp"

namespace hgcn::testing {
namespace {

using ::testing::ElementsAre;

Matrix matrix_of(const std::vector<std::vector<double>>& rows) {
  return {static_cast<int>(rows.size()), static_cast<int>(rows[0].size()),
          [&](int i, int j) { return rows[i][j]; }};
}

Study study_of(std::vector<Nodes> types, const std::vector<Pair>& links,
               std::vector<Network> networks = {}) {
  return {std::make_shared<const SideData>(std::move(types), std::move(networks)), links};
}

TEST(SemanticSimilarity, FollowsWangOnAWorkedTree) {
  // Total weights: 1 + 1/2, then 1 + 1/2 + 1/4 for each of the two siblings.
  const double parent = (1.5 + 0.75) / (1.5 + 1.75);
  const double sibling = (0.75 + 0.75) / (1.75 + 1.75);
  EXPECT_TRUE(agrees(semantic_similarity({{"C1.1"}, {"C1.1.1"}, {"C1.1.2"}, {"C2"}, {}}),
                     matrix_of({{1, parent, parent, 0, 0},
                                {parent, 1, sibling, 0, 0},
                                {parent, sibling, 1, 0, 0},
                                {0, 0, 0, 1, 0},
                                {0, 0, 0, 0, 1}})));
}

TEST(SemanticSimilarity, CountsATermWithTwoTreeNumbersOnceAtItsFewestSteps) {
  // The node itself, A (one step by its second number), and A.1.
  const AncestorWeights found = ancestor_weights({{"A.1.1", "A.2"}});
  EXPECT_THAT(found.weights, ElementsAre(1, 0.5, 0.5));
}

TEST(SemanticSimilarity, KeepsApartTheTermsOfANodeThatHasSeveral) {
  const Matrix similarity(semantic_similarity({{"A", "B"}, {"A"}, {"B"}}));
  EXPECT_NEAR(similarity(0, 1), 2.0 / 3, 1e-6);
  EXPECT_EQ(similarity(1, 2), 0);
}

TEST(FunctionalSimilarity, AveragesTheBestMatchesOfBothNodes) {
  const at::Tensor partner_similarity =
      to_tensor(std::vector<float>{1, 0.5, 0.25, 0.5, 1, 0, 0.25, 0, 1}).view({3, 3});
  const Adjacency partners(std::vector<Pair>{{0, 0}, {1, 1}, {1, 2}}, 3, 3);
  const double shared = (0.5 + 0.5 + 0.25) / 3;
  EXPECT_TRUE(agrees(functional_similarity(partners, partner_similarity),
                     matrix_of({{1, shared, 0}, {shared, 1, 0}, {0, 0, 0}})));
}

TEST(ProfileSimilarity, IsShiftedCorrelationWithTheMeanForMissingProfiles) {
  const Features features{
      .width = 3, .values = {1, 2, 3, 30, 20, 10, 0.1, 0.1, 0.1, 0, 0, 0}, .present = {1, 1, 1, 0}};
  const double mean = 4.5 / 16;
  EXPECT_TRUE(agrees(profile_similarity(features), matrix_of({{1, 0, 0.5, mean},
                                                              {0, 1, 0.5, mean},
                                                              {0.5, 0.5, 0.5, mean},
                                                              {mean, mean, mean, mean}})));
}

TEST(GaussianSimilarity, ScalesDistancesByTheMeanDegree) {
  const Adjacency partners(std::vector<Pair>{{0, 0}, {0, 1}, {0, 2}, {1, 1}}, 3, 3);
  const Matrix squares = matrix_of({{0, 2, 3}, {2, 0, 1}, {3, 1, 0}});
  EXPECT_TRUE(agrees(gaussian_similarity(partners),
                     squares.map([&](int i, int j) { return std::exp(-squares(i, j) * 3 / 4); })));
}

TEST(NodeSimilarity, TakesTheFirstKindThatCoversBothNodes) {
  const Nodes diseases{.type = "disease",
                       .ids = {"a", "b", "c", "d", "e", "f"},
                       .sequences = {{"ACGTACGT"}, {}, {}, {}, {"ACGTNACGT"}, {}},
                       .ontology = {{"C1"}, {"C1.1"}, {}, {}, {}, {}},
                       .groups = {{"x", "y"}, {}, {}, {"x"}, {}, {}}};
  const Study study =
      study_of({diseases, {"mirna", {"m", "n"}}, {"gene", {"g", "h"}}}, {{0, 0}, {1, 1}, {5, 1}},
               {{"gene", "disease", {{0, 0}, {0, 1}, {0, 2}, {1, 2}}}});
  EXPECT_THAT(similarity_kinds(study, Side::Rows, 0),
              ElementsAre("ontology", "ontology", "networks", "groups", "sequences", "links"));
  // The sequences have words of four letters: ACGT alone, against ACGT, CGTA, GTAC and TACG.
  const double half = std::sqrt(0.5);
  EXPECT_TRUE(agrees(node_similarity(study, Side::Rows).slice(0, 0, 1),
                     matrix_of({{1, 0.6, half, half, 0.5, std::exp(-4)}})));
  EXPECT_EQ(Matrix(node_similarity(study, Side::Rows, Uncovered::Zero))(0, 5), 0);
  EXPECT_THAT(similarity_kinds(study, Side::Columns, 0), ::testing::Each("partners' ontology"));
  EXPECT_THAT(has_side_data(study.side_data(), Side::Rows),
              ElementsAre(true, true, true, true, true, false));
}

TEST(NodeSimilarity, IsRebuiltFromEachFoldsOwnLinks) {
  const Nodes diseases{.type = "disease", .ids = {"a", "b"}, .ontology = {{"C1"}, {"C2"}}};
  const Study study = study_of({diseases, {"mirna", {"m", "n"}}}, {{0, 0}, {0, 1}});
  const Study fold = study.with_links(std::vector<Pair>{{0, 0}, {1, 1}});
  EXPECT_EQ(Matrix(node_similarity(study, Side::Columns))(0, 1), 1);
  EXPECT_EQ(Matrix(node_similarity(fold, Side::Columns))(0, 1), 0);
}

TEST(NodeSimilarity, HandsOutACopyOfWhatFoldsShare) {
  const Nodes diseases{.type = "disease", .ids = {"a", "b"}, .groups = {{"x"}, {"x"}}};
  const Study study = study_of({diseases, {"mirna", {"m"}}}, {{0, 0}});
  node_similarity(study, Side::Rows).zero_();
  EXPECT_EQ(Matrix(node_similarity(study, Side::Rows))(0, 1), 1);
}

}  // namespace
}  // namespace hgcn::testing
