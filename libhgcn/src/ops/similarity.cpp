#include "hgcn/ops/similarity.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>

#include <ATen/TensorOperators.h>
#include <ATen/ops/zeros.h>
#include <fmt/format.h>

#include "hgcn/core/memory.hpp"
#include "hgcn/core/parallel.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/ops/sparse.hpp"
#include "hgcn/ops/tensors.hpp"

namespace hgcn {
namespace {

constexpr float kWeightPerStep = 0.5F;
constexpr std::int64_t kRowsPerPiece = 64;
/// A similarity is built from at most this many matrices of its own size.
constexpr double kWorkingCopies = 3;

void require_square(std::int64_t nodes) {
  require_memory(similarity_bytes(static_cast<double>(nodes)),
                 fmt::format("a similarity between all {} nodes of one type", with_commas(nodes)),
                 "choose a model that holds no such matrix, such as fusion or svd");
}

/// A [rows, width] matrix of zeros, each row of which `fill(row, values)` then writes.
template <class Fill>
at::Tensor fill_rows(Index rows, Index width, const Fill& fill) {
  at::Tensor matrix = at::zeros({rows, width}, at::kFloat);
  auto* values = matrix.data_ptr<float>();
  parallel_blocks(rows, kRowsPerPiece, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      fill(static_cast<Index>(row), values + row * width);
    }
  });
  return matrix;
}

/// Entry (a, b) is a's weight on the members that it shares with b; without weights, their count.
at::Tensor shared_weight(const Adjacency& sets, std::span<const float> weights = {}) {
  require_square(sets.rows());
  const Adjacency holders = sets.transposed();
  return fill_rows(sets.rows(), sets.rows(), [&](Index node, float* shared) {
    for (auto entry = sets.offsets()[node]; entry < sets.offsets()[node + 1]; ++entry) {
      const float weight = weights.empty() ? 1 : weights[entry];
      for (const Index holder : holders[sets.targets()[entry]]) {
        shared[holder] += weight;
      }
    }
  });
}

/// `(matched(a, b) + matched(b, a)) / (totals[a] + totals[b])`, where a total is 0 or at least 1.
at::Tensor matched_share(const at::Tensor& matched, const at::Tensor& totals) {
  return (matched + matched.t()).div_((totals.unsqueeze(1) + totals).clamp_min_(1));
}

/// Numbers the terms of an ontology: first those of the nodes, then ancestors as they are met.
class Terms {
 public:
  explicit Terms(const TextLists& ontology) {
    std::map<std::string_view, std::vector<Index>> owners;
    for (Index node = 0; node < std::ssize(ontology); ++node) {
      for (const std::string& number : ontology[node]) {
        owners[number].push_back(node);
      }
    }
    std::map<std::vector<Index>, Index> by_owners;
    for (const auto& [number, nodes] : owners) {
      terms_[number] = by_owners.try_emplace(nodes, by_owners.size()).first->second;
    }
    count_ = static_cast<Index>(by_owners.size());
  }

  Index of(std::string_view number) {
    const auto [entry, added] = terms_.try_emplace(number, count_);
    count_ += added ? 1 : 0;
    return entry->second;
  }
  Index count() const { return count_; }

 private:
  std::map<std::string_view, Index> terms_;
  Index count_ = 0;
};

}  // namespace

double similarity_bytes(double nodes) {
  return kWorkingCopies * sizeof(float) * nodes * nodes;
}

AncestorWeights ancestor_weights(const TextLists& ontology) {
  Terms terms(ontology);
  std::vector<Pair> entries;
  std::vector<float> weights;
  for (Index node = 0; node < std::ssize(ontology); ++node) {
    std::map<Index, float> ancestors;
    for (std::string_view number : ontology[node]) {
      for (float weight = 1; !number.empty(); weight *= kWeightPerStep) {
        float& best = ancestors[terms.of(number)];
        best = std::max(best, weight);
        const auto dot = number.rfind('.');
        number = number.substr(0, dot == std::string_view::npos ? 0 : dot);
      }
    }
    for (const auto& [term, weight] : ancestors) {
      entries.push_back({node, term});
      weights.push_back(weight);
    }
  }
  return {Adjacency(entries, static_cast<Index>(ontology.size()), terms.count()),
          std::move(weights)};
}

at::Tensor semantic_similarity(const TextLists& ontology) {
  const auto [ancestors, weights] = ancestor_weights(ontology);
  const at::Tensor shared = shared_weight(ancestors, weights);
  return matched_share(shared, shared.diagonal()).fill_diagonal_(1);
}

at::Tensor functional_similarity(const Adjacency& partners, const at::Tensor& partner_similarity) {
  require_square(partners.rows());
  const Index width = partners.columns();
  const at::Tensor similarity = partner_similarity.contiguous();
  const float* similar = similarity.const_data_ptr<float>();
  const at::Tensor best_match = fill_rows(partners.rows(), width, [&](Index node, float* best) {
    for (const std::int64_t partner : partners[node]) {
      std::transform(best, best + width, similar + partner * width, best,
                     [](float first, float second) { return std::max(first, second); });
    }
  });
  return matched_share(SparseMatrix(partners) * best_match.t().contiguous(), degrees(partners));
}

at::Tensor profile_similarity(const Features& features) {
  require_square(std::ssize(features.present));
  // In double precision the mean of a constant profile is exact, so that it correlates with none.
  at::Tensor profiles = to_tensor(features).to(at::kDouble);
  profiles -= profiles.mean(1, true);
  profiles = (profiles / profiles.norm(2, 1, true)).nan_to_num_(0).to(at::kFloat);
  at::Tensor similarity = profiles.mm(profiles.t()).add_(1).div_(2).clamp_(0, 1);

  std::vector<Index> missing;
  for (Index node = 0; node < std::ssize(features.present); ++node) {
    if (features.present[node] == 0) {
      missing.push_back(node);
    }
  }
  const auto fill_missing = [&, nodes = to_tensor(missing)](double value) {
    similarity.index_fill_(0, nodes, value).index_fill_(1, nodes, value);
  };
  fill_missing(0);
  fill_missing(similarity.mean(1).to(at::kDouble).mean().item<double>());
  return similarity;
}

at::Tensor cosine_similarity(const Adjacency& sets) {
  const at::Tensor lengths = degrees(sets).clamp_min(1).sqrt();
  return shared_weight(sets).div_(lengths.outer(lengths)).clamp_max_(1);
}

at::Tensor gaussian_similarity(const Adjacency& partners) {
  // Beyond this the kernel would reach subnormal numbers, which slow every later product.
  constexpr double kLowestExponent = -30;
  const at::Tensor squares = degrees(partners);
  const double mean_square =
      static_cast<double>(std::max<std::int64_t>(partners.entries(), 1)) / partners.rows();
  return shared_weight(partners)
      .mul_(2)
      .sub_(squares)
      .sub_(squares.unsqueeze(1))
      .div_(mean_square)
      .clamp_min_(kLowestExponent)
      .exp_();
}

}  // namespace hgcn
