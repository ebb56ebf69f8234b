#include "hgcn/ops/similarity.hpp"
#include "models/comparison_support.hpp"
#include "support/plain_matrix.hpp"

namespace hgcn::testing {
namespace {

Matrix divide_rows(const Matrix& matrix) {
  return matrix.map([&](int i, int j) { return matrix(i, j) / matrix.row_sum(i); });
}

Matrix normalised(const Matrix& matrix) {
  return matrix.map([&](int i, int j) {
    return matrix(i, j) == 0 ? 0 : matrix(i, j) / std::sqrt(matrix.row_sum(i) * matrix.row_sum(j));
  });
}

/// Each method against its formula as printed, on a tall study and on a wide one.
class Formula : public ::testing::TestWithParam<Pair> {
 protected:
  at::Tensor scores(const std::string& name, const Json& options = Json::object()) const {
    return score_matrix(*fit_method(name, study, options));
  }

  Matrix joint(const Matrix& upper, const Matrix& lower) const {
    const int n = a.rows;
    return {n + a.columns, n + a.columns, [&](int i, int j) {
              if (i < n) {
                return j < n ? upper(i, j) : a(i, j - n);
              }
              return j < n ? a(j, i - n) : lower(i - n, j - n);
            }};
  }
  Matrix off_diagonal(const Matrix& matrix) const {
    return a.map([&](int i, int j) { return matrix(i, a.rows + j); });
  }

  Study study = profiled_study(GetParam().row, GetParam().column, Profiles::Most);
  Matrix a{to_dense(study.partners(Side::Rows))};
  Matrix l{profile_similarity(study.nodes(Side::Rows).features)};
  Matrix m{profile_similarity(study.nodes(Side::Columns).features)};
};

INSTANTIATE_TEST_SUITE_P(Comparison, Formula, ::testing::Values(Pair{9, 6}, Pair{6, 9}));

TEST_P(Formula, RowCf) {
  EXPECT_TRUE(agrees(scores("row-cf"), l * a));
}

TEST_P(Formula, ColumnCf) {
  EXPECT_TRUE(agrees(scores("column-cf"), a * m));
}

TEST_P(Formula, Katz) {
  const Matrix h = joint(l, m);
  EXPECT_TRUE(agrees(scores("katz"), off_diagonal(0.01 * h + 1e-4 * (h * h))));
}

TEST_P(Formula, Eplmi) {
  const auto rescaled = [](const Matrix& matrix) {
    return matrix.map([&](int i, int j) {
      const auto [low, high] =
          std::ranges::minmax(std::span(matrix.values).subspan(i * matrix.columns, matrix.columns));
      return high == low ? low : (matrix(i, j) - low) / (high - low);
    });
  };
  const auto floored = [](const Matrix& matrix) {
    return matrix.map([&](int i, int j) { return matrix(i, j) == 0 ? 1e-11 : matrix(i, j); });
  };
  const auto two_way = [](const Matrix& p, const Matrix& q) {
    return 0.25 *
           ((p * divide_rows(p.t()) + q * divide_rows(q.t())) * (divide_rows(p) + divide_rows(q)));
  };
  const Matrix p = floored(rescaled(l) * a);
  const Matrix q = floored(a * rescaled(m));
  EXPECT_TRUE(agrees(scores("eplmi"), 0.5 * (two_way(p, q) + two_way(p.t(), q.t()).t())));
}

TEST_P(Formula, Svd) {
  const Matrix vectors = eigensystem(a.t() * a).vectors;
  const Matrix leading(a.columns, 2, [&](int i, int j) { return vectors(i, j); });
  EXPECT_TRUE(agrees(scores("svd", {{"rank", 2}}), a * leading * leading.t()));
  EXPECT_TRUE(agrees(scores("svd", {{"rank", 99}}), a));
}

TEST_P(Formula, LatentFactorIsWhereAlternatingLeastSquaresEnds) {
  const auto best_partner = [](const Matrix& target, const Matrix& factor) {
    return target * factor * inverse(factor.t() * factor + 0.8 * identity(factor.columns));
  };
  Random random(1);
  Matrix v(a.columns, 3, [&](int, int) { return random.normal(); });
  for (int round = 0; round < 500; ++round) {
    v = best_partner(a.t(), best_partner(a, v));
  }
  EXPECT_TRUE(
      agrees(scores("latent-factor", {{"rank", 3}, {"l2", 0.8}}), best_partner(a, v) * v.t()));
}

TEST_P(Formula, Gklomli) {
  const Matrix h = joint(Matrix(gaussian_similarity(study.partners(Side::Rows))),
                         Matrix(gaussian_similarity(study.partners(Side::Columns))));
  EXPECT_TRUE(agrees(scores("gklomli"),
                     off_diagonal(h * inverse(h.t() * h + 100 * identity(h.rows)) * h.t() * h)));
}

TEST_P(Formula, ImcmdaTakesThePapersSteps) {
  const auto step = [](const Matrix& own, const Matrix& similar, const Matrix& target,
                       const Matrix& opposite) {
    const Matrix above = similar.t() * target * opposite;
    const Matrix below = similar.t() * similar * own * opposite.t() * opposite + own;
    return own.map([&](int i, int j) { return own(i, j) * above(i, j) / below(i, j); });
  };
  const State start = fit_method("imcmda", study, {{"rank", 3}, {"iterations", 1}})->state();
  Matrix w(start.at("row_weights"));
  Matrix h(start.at("column_weights"));
  for (int iteration = 1; iteration < 20; ++iteration) {
    h = step(h, m, a.t(), l * w);
    w = step(w, l, a, m * h);
  }
  EXPECT_TRUE(
      agrees(scores("imcmda", {{"rank", 3}, {"iterations", 20}}), l * w * h.t() * m.t(), 1e-4));
}

TEST_P(Formula, Glnmda) {
  const auto propagated = [](const Matrix& z, const Matrix& similar) {
    Matrix v(z.rows, 1, [](int, int) { return 1; });
    for (int round = 0; round < 200; ++round) {
      v = divide_rows((z * (z.t() * v)).t()).t();
    }
    const Matrix learned = normalised(v * v.t());
    const Matrix known = normalised(similar);
    const Matrix p = normalised(learned.map([&](int i, int j) {
      return similar(i, j) == 0 ? learned(i, j) : known(i, j) + learned(i, j) / 2;
    }));
    return 0.4 * (inverse(identity(z.rows) + -0.6 * p) * z);
  };
  EXPECT_TRUE(agrees(scores("glnmda"), 0.5 * (propagated(a, l) + propagated(a.t(), m).t())));

  // Groups leave most similarities at zero, where the learned weights stand alone.
  std::vector<Nodes> types = profiled_study(a.rows, a.columns, Profiles::None).side_data().types();
  for (Nodes& nodes : types) {
    nodes.groups.resize(nodes.size());
    nodes.groups[0] = nodes.groups[2] = {"family"};
  }
  study = {std::make_shared<const SideData>(types, std::vector<Network>()), study.links()};
  const auto family = [](int i, int j) { return (i == 0 || i == 2) && (j == 0 || j == 2) ? 1 : 0; };
  EXPECT_TRUE(agrees(scores("glnmda"),
                     0.5 * (propagated(a, l.map(family)) + propagated(a.t(), m.map(family)).t())));
}

/// The sum of `(x' J x) x x'` over the eigenvectors of `J` without entry (p, q). A trace of that
/// entry is left in, which picks the rotation within each set of equal eigenvalues.
Matrix perturbed(const Matrix& j, int p, int q) {
  Matrix rest = j;
  rest(p, q) = rest(q, p) = 1e-7 * j(p, q);
  const Matrix x = eigensystem(rest).vectors;
  const Matrix weights = x.t() * j * x;
  return x * weights.map([&](int r, int c) { return r == c ? weights(r, c) : 0; }) * x.t();
}

TEST_P(Formula, SpmEqualsTheRemovalOfOneOfTheEntries) {
  // Without side data, isolated twins give the joint matrix equal eigenvalues.
  for (const Profiles profiles : {Profiles::Most, Profiles::None}) {
    study = profiled_study(a.rows, a.columns, profiles, 0.1);
    a = Matrix(to_dense(study.partners(Side::Rows)));
    const Matrix j = joint(Matrix(node_similarity(study, Side::Rows)),
                           Matrix(node_similarity(study, Side::Columns)));
    const at::Tensor actual = scores("spm", {{"perturbations", 1}, {"share", 0}});
    bool found = false;
    for (int cell = 0; cell < j.rows * j.rows && !found; ++cell) {
      const int p = cell / j.rows;
      const int q = cell % j.rows;
      found = p < q && j(p, q) != 0 && agrees(actual, off_diagonal(perturbed(j, p, q)));
    }
    EXPECT_TRUE(found);
    EXPECT_FALSE(agrees(actual, a));
  }
}

TEST(Svd, IteratesToTheExactAnswerOnALargerStudy) {
  const Study study = profiled_study(200, 150, Profiles::None, 0.1);
  // A rank of 10 takes the whole space in one step, and a rank of 2 iterates.
  const Embeddings exact = *fit_method("svd", study, {{"rank", 10}})->embeddings();
  const Matrix expected(exact.rows.slice(1, 0, 2).mm(exact.columns.slice(1, 0, 2).t()));
  EXPECT_TRUE(agrees(score_matrix(*fit_method("svd", study, {{"rank", 2}})), expected, 1e-4));
}

}  // namespace
}  // namespace hgcn::testing
