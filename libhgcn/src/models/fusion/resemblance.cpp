#include "models/fusion/resemblance.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <ATen/ops/from_blob.h>
#include <ATen/ops/mm.h>

#include "hgcn/core/random.hpp"
#include "hgcn/ops/similarity.hpp"
#include "hgcn/ops/tensors.hpp"

namespace hgcn::fusion {
namespace {

/// A member of a node's set, known by a hash or a packed word.
using Member = std::pair<std::uint64_t, Index>;

Adjacency number_members(std::vector<Member> members, Index nodes) {
  std::ranges::sort(members);
  std::vector<Pair> entries;
  entries.reserve(members.size());
  Index number = 0;
  for (std::size_t i = 0; i < members.size(); ++i) {
    number += i > 0 && members[i].first != members[i - 1].first ? 1 : 0;
    entries.push_back({number, members[i].second});
  }
  return Adjacency(entries, number + 1, nodes).transposed();
}

/// The inverse document frequency of each entry.
std::vector<float> rarity(const Adjacency& sets) {
  std::vector<float> holders(sets.columns());
  for (const Index member : sets.targets()) {
    ++holders[member];
  }
  std::vector<float> weights(sets.entries());
  std::ranges::transform(sets.targets(), weights.begin(), [&](Index member) {
    return std::log((1.0F + sets.rows()) / holders[member]);
  });
  return weights;
}

constexpr int kLetterBits = 5;
constexpr int kLongestWord = 64 / kLetterBits;

struct WordRule {
  int length = 1;
  /// One word in this many is kept, chosen by its hash, to bound the memory for long sequences.
  std::uint64_t stride = 1;
};

WordRule word_rule(const TextLists& sequences) {
  constexpr double kMostWords = 1 << 23;
  std::array<double, 1 << kLetterBits> counts{};
  double count = 0;
  for (const auto& own : sequences) {
    for (const std::string& sequence : own) {
      count += 1;
      for (const unsigned char letter : sequence) {
        counts[letter % counts.size()] += 1;
      }
    }
  }
  const double letters = std::reduce(counts.begin(), counts.end());
  const double squares = std::inner_product(counts.begin(), counts.end(), counts.begin(), 0.0);
  if (squares == letters * letters) {
    return {};
  }
  // Two sequences of length n share about n^2 p^k words of k letters, if letters agree with
  // probability p.
  const double length = 2 * std::log(letters / count) / std::log(letters * letters / squares);
  return {.length = static_cast<int>(std::clamp<double>(std::ceil(length), 1, kLongestWord)),
          .stride = static_cast<std::uint64_t>(std::ceil(letters / kMostWords))};
}

/// The linked nodes; on a very large side only the best linked, whose votes say the most.
std::vector<Index> link_voters(const Adjacency& partners) {
  constexpr std::size_t kMost = 4096;
  std::vector<Index> voters = first_nodes(partners.rows());
  std::erase_if(voters, [&](Index node) { return partners.degree(node) == 0; });
  if (voters.size() > kMost) {
    std::ranges::stable_sort(voters, std::greater(),
                             [&](Index node) { return partners.degree(node); });
    voters.resize(kMost);
    std::ranges::sort(voters);
  }
  return voters;
}

float dot(const Chance::Curve& a, const Chance::Curve& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F);
}

/// Gives the dot product of two nodes' links less their chance from the number that they share:
/// `shared - curve(a) . overlap(b) - curve(b) . overlap(a)`.
class Surprise {
 public:
  Surprise(const Study& study, Side side, const Chance& chance) {
    std::array<Chance::Curve, Chance::kKnots> gram{};
    for (Index partner = 0; partner < study.nodes(other(side)).size(); ++partner) {
      const Chance::Place& place = chance.place(other(side), partner);
      Chance::Curve weights{};
      place.add_to(weights);
      add_scaled(gram[place.knot], place.lower, weights);
      add_scaled(gram[place.knot + 1], place.upper, weights);
    }
    for (Index node = 0; node < study.nodes(side).size(); ++node) {
      Terms& own = terms_.emplace_back(Terms{.curve = chance.curve(side, node)});
      for (const Index partner : study.partners(side)[node]) {
        chance.place(other(side), partner).add_to(own.overlap);
      }
      for (int knot = 0; knot < Chance::kKnots; ++knot) {
        add_scaled(own.overlap, -own.curve[knot] / 2, gram[knot]);
      }
      // A node with every link has no surprise, and only rounding errors would be compared.
      constexpr float kFloor = 0.05F;
      const float square = study.partners(side).degree(node) - 2 * dot(own.curve, own.overlap);
      own.inverse_length = 1 / std::sqrt(std::max(square, kFloor));
    }
  }

  float cosine(Index a, Index b, float shared) const {
    const Terms& x = terms_[a];
    const Terms& y = terms_[b];
    Chance::Curve expected;
    for (int knot = 0; knot < Chance::kKnots; ++knot) {
      expected[knot] = x.curve[knot] * y.overlap[knot] + y.curve[knot] * x.overlap[knot];
    }
    return (shared - std::reduce(expected.begin(), expected.end())) * x.inverse_length *
           y.inverse_length;
  }

 private:
  struct Terms {
    Chance::Curve curve{};
    Chance::Curve overlap{};
    float inverse_length = 0;
  };
  std::vector<Terms> terms_;
};

}  // namespace

Neighbours nearest_by_profile(const Search& search, const Features& features) {
  constexpr double kTiny = 1e-12;
  const auto nodes = static_cast<Index>(features.present.size());
  const std::vector<float> flags(features.present.begin(), features.present.end());
  const at::Tensor present = to_tensor(flags).unsqueeze(1);
  const at::Tensor raw = to_tensor(features).to(at::kDouble);
  const at::Tensor centred = raw.sub(raw.sum(0).div(present.sum().clamp_min(1))).mul_(present);
  centred.div_(centred.norm(2, {0}, true).clamp_min(kTiny));
  const at::Tensor unit = centred.div_(centred.norm(2, {1}, true).clamp_min(kTiny)).to(at::kFloat);
  return nearest(search, first_nodes(nodes), [&](Index begin, Index end, std::span<float> block) {
    at::Tensor products = at::from_blob(block.data(), {end - begin, nodes}, unit.options());
    at::mm_out(products, unit.slice(0, begin, end), unit.t());
  });
}

Neighbours nearest_by_sets(const Search& search, const Adjacency& sets) {
  return nearest_by_cosine(search, sets, rarity(sets), first_nodes(sets.rows()));
}

Neighbours nearest_in_network(const Search& search, const Adjacency& network) {
  std::vector<Pair> edges = network.pairs();
  for (Index node = 0; node < network.rows(); ++node) {
    edges.push_back({node, node});
  }
  return nearest_by_sets(search, Adjacency(edges, network.rows(), network.rows()));
}

Neighbours nearest_by_texts(const Search& search, const TextLists& texts) {
  std::vector<Member> members;
  for (Index node = 0; node < std::ssize(texts); ++node) {
    for (const std::string& text : texts[node]) {
      members.emplace_back(Random().split(text).next(), node);
    }
  }
  return nearest_by_sets(search, number_members(std::move(members), std::ssize(texts)));
}

Neighbours nearest_by_words(const Search& search, const TextLists& sequences) {
  const WordRule rule = word_rule(sequences);
  const std::uint64_t mask = (std::uint64_t{1} << (kLetterBits * rule.length)) - 1;
  std::vector<Member> members;
  for (Index node = 0; node < std::ssize(sequences); ++node) {
    for (const std::string& sequence : sequences[node]) {
      std::uint64_t word = 0;
      for (int read = 0; const unsigned char letter : sequence) {
        word = (word << kLetterBits | letter % (1U << kLetterBits)) & mask;
        if (++read >= rule.length && Random(word).below(rule.stride) == 0) {
          members.emplace_back(word, node);
        }
      }
    }
  }
  return nearest_by_sets(search, number_members(std::move(members), std::ssize(sequences)));
}

Neighbours nearest_by_ancestors(const Search& search, const TextLists& ontology) {
  const auto [ancestors, nearness] = ancestor_weights(ontology);
  std::vector<float> weights = rarity(ancestors);
  std::ranges::transform(weights, nearness, weights.begin(),
                         [](float rare, float near) { return rare * std::sqrt(near); });
  return nearest_by_cosine(search, ancestors, std::move(weights), first_nodes(ancestors.rows()));
}

Neighbours nearest_by_links(const Search& search, const Study& study, Side side) {
  constexpr float kDamping = 2;
  const Adjacency& partners = study.partners(side);
  std::vector<float> weights(partners.entries());
  std::ranges::transform(partners.targets(), weights.begin(), [&](Index partner) {
    return 1 / std::sqrt(study.partners(other(side)).degree(partner) + kDamping);
  });
  return nearest_by_cosine(search, partners, std::move(weights), link_voters(partners));
}

Neighbours nearest_by_surprise(const Search& search, const Study& study, Side side,
                               const Chance& chance) {
  const Adjacency& partners = study.partners(side);
  const std::vector<Index> voters = link_voters(partners);
  const SparseVectors links(partners, std::vector<float>(partners.entries(), 1), voters);
  const Surprise surprise(study, side, chance);
  return nearest(search, voters, [&](Index begin, Index end, std::span<float> block) {
    for (Index node = begin; node < end; ++node) {
      const std::span<float> shared = block.subspan((node - begin) * voters.size(), voters.size());
      links.add_products(node, shared);
      for (std::size_t i = 0; i < voters.size(); ++i) {
        if (shared[i] > 0) {
          shared[i] = surprise.cosine(node, voters[i], shared[i]);
        }
      }
    }
  });
}

}  // namespace hgcn::fusion
