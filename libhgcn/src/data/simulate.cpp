#include "hgcn/data/simulate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "data/sort_pairs.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/core/memory.hpp"
#include "hgcn/core/options.hpp"
#include "hgcn/core/parallel.hpp"
#include "hgcn/core/random.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/limits.hpp"

namespace hgcn {
namespace {

constexpr int kFewestNodes = 4;
/// The share of links, gene sets and protein edges that stay within a module.
constexpr double kWithinModule = 0.85;
/// The share of nodes that lack a profile, and of miRNAs that lack a family.
constexpr double kLacking = 0.15;
constexpr int kGenesPerNode = 12;
constexpr int kFamilySize = 3;
constexpr std::string_view kBases = "ACGT";
/// A miRNA's seed is its bases 2 to 8.
constexpr int kSeedLength = 7;

/// The nodes of one type, each with a module and a rank of popularity within it.
class Population {
 public:
  Population(Index size, int modules, Random random)
      : modules_(modules), node_at_(size), place_of_(size) {
    std::iota(node_at_.begin(), node_at_.end(), 0);
    random.shuffle(node_at_);
    for (Index place = 0; place < size; ++place) {
      place_of_[node_at_[place]] = place;
    }
  }

  Index size() const { return static_cast<Index>(node_at_.size()); }
  int modules() const { return modules_; }
  int module(Index node) const { return place_of_[node] % modules_; }
  int rank(Index node) const { return place_of_[node] / modules_; }
  int family(Index node) const { return rank(node) / kFamilySize * modules_ + module(node); }

  /// A node of `module`, with a chance that falls as a power of its rank.
  Index draw(int module, Random& random) const {
    const Index members = (size() - module + modules_ - 1) / modules_;
    const double share = random.uniform();
    return node_at_[static_cast<Index>(members * share * share) * modules_ + module];
  }

 private:
  int modules_;
  std::vector<Index> node_at_;
  std::vector<Index> place_of_;
};

Pair draw_pair(const Population& from, const Population& to, bool anywhere, Random& random) {
  if (anywhere) {
    return {static_cast<Index>(random.below(from.size())),
            static_cast<Index>(random.below(to.size()))};
  }
  const int module = random.below(from.modules());
  const int far_module = random.uniform() < kWithinModule ? module : random.below(to.modules());
  return {from.draw(module, random), to.draw(far_module, random)};
}

/// Exactly `count` sorted, distinct pairs; within one population, with `row < column`.
std::vector<Pair> draw_pairs(const Population& from, const Population& to, std::int64_t count,
                             const Random& stream, const Context& context) {
  // Once the modules are full, further pairs have to fall anywhere.
  constexpr int kRoundsWithinModules = 12;
  constexpr std::int64_t kBlock = 1 << 16;
  const bool undirected = &from == &to;
  std::vector<Pair> pairs;
  for (int round = 0; std::ssize(pairs) < count; ++round) {
    std::vector<Pair> drawn(count - pairs.size());
    parallel_blocks(std::ssize(drawn), kBlock, [&](std::int64_t begin, std::int64_t end) {
      context.check_cancelled();
      Random random = stream.split(round).split(begin);
      for (Pair& pair : std::span(drawn).subspan(begin, end - begin)) {
        pair = draw_pair(from, to, round >= kRoundsWithinModules, random);
        pair = undirected && pair.row > pair.column ? Pair{pair.column, pair.row} : pair;
      }
    });
    std::erase_if(drawn, [&](Pair pair) { return undirected && pair.row == pair.column; });
    sort_pairs(drawn, from.size(), to.size());
    drawn.erase(std::unique(drawn.begin(), drawn.end()), drawn.end());
    if (round == 0) {
      pairs = std::move(drawn);
      continue;
    }
    std::erase_if(drawn, [&](Pair pair) { return std::ranges::binary_search(pairs, pair); });
    const auto added = pairs.insert(pairs.end(), drawn.begin(), drawn.end());
    std::inplace_merge(pairs.begin(), added, pairs.end());
  }
  return pairs;
}

/// Numbers of equal length keep the identifiers in sorted order.
Nodes numbered_nodes(const std::string& type, const std::string& prefix, Index size) {
  Nodes nodes{.type = type};
  for (Index node = 0; node < size; ++node) {
    nodes.ids.push_back(fmt::format("{}{:0{}}", prefix, node + 1, std::to_string(size).size()));
  }
  return nodes;
}

/// Noisy copies of one profile for each module, of about unit length.
Features draw_profiles(const Population& nodes, Random random) {
  constexpr Index kWidth = 16;
  constexpr double kNoise = 0.6;
  constexpr double kPlaces = 1e4;
  const double length = std::sqrt(kWidth * (1 + kNoise * kNoise));
  Features features{kWidth, std::vector<float>(nodes.size() * kWidth),
                    std::vector<std::uint8_t>(nodes.size())};
  for (Index i = 0; i < kWidth; ++i) {
    features.names.push_back(fmt::format("tissue_{}", i + 1));
  }
  const Random centres = random.split("centres");
  for (Index node = 0; node < nodes.size(); ++node) {
    features.present[node] = node == 0 || random.uniform() >= kLacking;
    Random centre = centres.split(nodes.module(node));
    for (Index i = 0; i < kWidth && features.present[node] != 0; ++i) {
      const double value = (centre.normal() + kNoise * random.normal()) / length;
      features.values[node * kWidth + i] =
          static_cast<float>(std::llround(value * kPlaces) / kPlaces);
    }
  }
  return features;
}

std::string draw_bases(int length, Random random) {
  std::string bases(length, 'A');
  std::ranges::generate(bases, [&] { return kBases[random.below(kBases.size())]; });
  return bases;
}

Nodes draw_mirnas(const Population& mirnas, Random random) {
  constexpr int kLength = 22;
  Nodes nodes = numbered_nodes("mirna", "sim-mir-", mirnas.size());
  nodes.features = draw_profiles(mirnas, random.split("profiles"));
  const Random seeds = random.split("seeds");
  for (Index node = 0; node < mirnas.size(); ++node) {
    std::string sequence = draw_bases(kLength, random.split(node));
    nodes.groups.emplace_back();
    if (node == 0 || random.uniform() >= kLacking) {
      sequence.replace(1, kSeedLength, draw_bases(kSeedLength, seeds.split(mirnas.family(node))));
      nodes.groups.back().push_back(fmt::format("family-{}", mirnas.family(node) + 1));
    }
    nodes.sequences.push_back({sequence});
  }
  return nodes;
}

Nodes draw_diseases(const Population& diseases, Random random) {
  constexpr int kLength = 400;
  constexpr int kBranches = 3;
  constexpr double kInSecondTree = 0.2;
  Nodes nodes = numbered_nodes("disease", "SIM", diseases.size());
  nodes.features = draw_profiles(diseases, random.split("profiles"));
  for (Index node = 0; node < diseases.size(); ++node) {
    const auto term_in = [&](int module) {
      return fmt::format("S{}.{}.{}", module + 1, random.below(kBranches) + 1, node + 1);
    };
    std::vector<std::string> terms = {term_in(diseases.module(node))};
    if (const int second = random.below(diseases.modules());
        random.uniform() < kInSecondTree && second != diseases.module(node)) {
      terms.push_back(term_in(second));
    }
    std::ranges::sort(terms);
    nodes.ontology.push_back(std::move(terms));
    nodes.names.push_back(fmt::format("Simulated disease {}", node + 1));
    nodes.sequences.push_back({draw_bases(kLength, random.split(node))});
  }
  return nodes;
}

/// An 8mer site is the reverse complement of the seed, and then an A.
void plant_seed_sites(std::span<const Pair> links, const Nodes& mirnas, Nodes& diseases,
                      Random random) {
  constexpr double kWithSite = 0.5;
  for (const Pair link : links) {
    std::string& target = diseases.sequences[link.row].front();
    if (random.uniform() < kWithSite) {
      const std::size_t at = random.below(target.size() - kSeedLength);
      for (int i = 0; i < kSeedLength; ++i) {
        const char base = mirnas.sequences[link.column].front()[kSeedLength - i];
        target[at + i] = kBases[kBases.size() - 1 - kBases.find(base)];
      }
      target[at + kSeedLength] = 'A';
    }
  }
}

SimulationOptions with_all_counts(SimulationOptions size) {
  const auto fill = [&](auto& count, double usual) {
    count =
        count > 0 ? count : std::max<std::int64_t>(std::llround(usual * size.scale), kFewestNodes);
  };
  fill(size.rows, 120);
  fill(size.columns, 160);
  fill(size.genes, 600);
  const auto fill_pairs = [&](std::int64_t& count, double usual, std::int64_t pairs,
                              const char* key) {
    if (count > pairs / 2) {
      throw InputError(fmt::format("`{}` may be at most {}, half of all pairs; add nodes", key,
                                   with_commas(pairs / 2)));
    }
    count = count > 0 ? count
                      : std::clamp<std::int64_t>(std::llround(usual * size.scale), 1, pairs / 4);
  };
  if (std::min({size.rows, size.columns, size.genes}) < kFewestNodes) {
    throw InputError(
        fmt::format("a simulation needs at least {} nodes of each type", kFewestNodes));
  }
  fill_pairs(size.links, 1500, std::int64_t{size.rows} * size.columns, "links");
  fill_pairs(size.protein_edges, 4000, std::int64_t{size.genes} * (size.genes - 1) / 2,
             "protein_edges");
  constexpr double kBytesPerNode = 1500;
  constexpr double kBytesPerPair = 32;
  require_memory(kBytesPerNode * (size.rows + size.columns + size.genes / 10.0) +
                     kBytesPerPair * (2 * size.links + size.protein_edges),
                 "this simulation", "make it smaller");
  return size;
}

}  // namespace

void SimulationOptions::declare(OptionTable& table) {
  const Range nodes = between(0, limits::kIdentifiers);
  const Range pairs = between(0, limits::kPairs);
  table.add("scale", scale, {.low = 0, .high = 50'000, .excludes_low = true},
            "Multiplies every count that is not given.");
  table.add("rows", rows, nodes, "Diseases; 120 at scale 1.");
  table.add("columns", columns, nodes, "miRNAs; 160 at scale 1.");
  table.add("links", links, pairs, "Links; 1,500 at scale 1.");
  table.add("genes", genes, nodes, "Genes; 600 at scale 1.");
  table.add("protein_edges", protein_edges, pairs, "Edges between genes; 4,000 at scale 1.");
}

Study simulate(const SimulationOptions& options, const Context& context) {
  const SimulationOptions size = with_all_counts(options);
  const Random random = Random(context.seed).split("simulation");
  const int modules =
      std::max<int>(2, std::sqrt(std::min({size.rows, size.columns, size.genes}) / 2));
  const Population diseases(size.rows, modules, random.split("diseases"));
  const Population mirnas(size.columns, modules, random.split("mirnas"));
  const Population genes(size.genes, modules, random.split("genes"));

  const auto links = draw_pairs(diseases, mirnas, size.links, random.split("links"), context);
  constexpr int kFirstYear = 2005;
  constexpr int kYears = 20;
  std::vector<double> years(links.size());
  std::ranges::generate(years, [dates = random.split("years")]() mutable {
    return kFirstYear + dates.below(kYears);
  });

  std::vector<Nodes> types;
  types.push_back(draw_diseases(diseases, random.split("disease data")));
  types.push_back(draw_mirnas(mirnas, random.split("mirna data")));
  types.push_back(numbered_nodes("gene", "G", size.genes));
  plant_seed_sites(links, types[1], types[0], random.split("sites"));

  std::vector<Network> networks;
  const auto add_network = [&](const std::string& type, const Population& from,
                               std::int64_t edges) {
    networks.push_back({type, "gene", draw_pairs(from, genes, edges, random.split(type), context)});
  };
  const std::int64_t genes_per_node = std::min(kGenesPerNode, size.genes / kFewestNodes);
  add_network("disease", diseases, genes_per_node * size.rows);
  add_network("mirna", mirnas, genes_per_node * size.columns);
  add_network("gene", genes, size.protein_edges);
  return {std::make_shared<const SideData>(std::move(types), std::move(networks)), links, years};
}

}  // namespace hgcn
