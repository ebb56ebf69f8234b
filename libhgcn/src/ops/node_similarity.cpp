#include <algorithm>
#include <functional>
#include <map>

#include <ATen/TensorOperators.h>
#include <ATen/ops/where.h>
#include <fmt/format.h>

#include "hgcn/ops/similarity.hpp"
#include "hgcn/ops/tensors.hpp"

namespace hgcn {
namespace {

/// One way to compare nodes.
struct Source {
  std::string kind;
  std::vector<bool> covers;
  std::function<at::Tensor()> similarity;
};

std::vector<bool> non_empty(const TextLists& lists) {
  std::vector<bool> result;
  for (const auto& list : lists) {
    result.push_back(!list.empty());
  }
  return result;
}

std::vector<bool> non_empty(const Adjacency& sets) {
  std::vector<bool> result(sets.rows());
  for (Index node = 0; node < sets.rows(); ++node) {
    result[node] = sets.degree(node) > 0;
  }
  return result;
}

/// Each node's neighbours in all networks. Within its own type it counts as its own neighbour, so
/// that two adjacent nodes are alike.
Adjacency neighbour_sets(const SideData& side_data, const Nodes& nodes) {
  std::vector<Pair> members;
  Index width = 0;
  for (const Nodes& type : side_data.types()) {
    for (const Pair edge : side_data.relation(nodes.type, type.type).pairs()) {
      members.push_back({edge.row, width + edge.column});
      if (type.type == nodes.type) {
        members.push_back({edge.row, width + edge.row});
      }
    }
    width += type.size();
  }
  return {members, nodes.size(), width};
}

Adjacency group_sets(const TextLists& groups) {
  std::map<std::string, Index> numbers;
  std::vector<Pair> members;
  for (Index node = 0; node < std::ssize(groups); ++node) {
    for (const std::string& group : groups[node]) {
      members.push_back({node, numbers.try_emplace(group, numbers.size()).first->second});
    }
  }
  return {members, static_cast<Index>(groups.size()), static_cast<Index>(numbers.size())};
}

/// The shortest word length at which a sequence of average length holds at most an eighth of all
/// words: 4 for mature miRNAs, 5 for hairpins, about 7 for lncRNAs.
int word_length(const TextLists& sequences) {
  constexpr int kLongest = 10;
  constexpr std::size_t kWordsPerLetter = 8;
  std::size_t letters = 0;
  std::size_t count = 0;
  for (const auto& own : sequences) {
    for (const std::string& sequence : own) {
      letters += sequence.size();
      ++count;
    }
  }
  int length = 1;
  while (length < kLongest && (count << (2 * length)) < kWordsPerLetter * letters) {
    ++length;
  }
  return length;
}

Adjacency word_sets(const TextLists& sequences) {
  const int length = word_length(sequences);
  const Index words = 1 << (2 * length);
  std::vector<Pair> members;
  for (Index node = 0; node < std::ssize(sequences); ++node) {
    for (const std::string& sequence : sequences[node]) {
      Index word = 0;
      int valid = 0;
      for (const char letter : sequence) {
        const auto base = std::string_view("ACGT").find(letter);
        valid = base == std::string_view::npos ? 0 : valid + 1;
        word = (word * 4 + static_cast<Index>(base % 4)) % words;
        if (valid >= length) {
          members.push_back({node, word});
        }
      }
    }
  }
  return {members, static_cast<Index>(sequences.size()), words};
}

/// A source that does not depend on links, and is therefore computed once for all folds.
Source shared_source(const SideData& side_data, Side side, const std::string& kind,
                     std::vector<bool> covers, at::Tensor (*compute)(const SideData&, Side)) {
  const std::string key = fmt::format("similarity\n{}\n{}", kind, side_data.nodes(side).type);
  return {kind, std::move(covers), [&side_data, side, key, compute] {
            return side_data.memo(key, [&](const SideData& data) { return compute(data, side); });
          }};
}

Source ontology_source(const SideData& side_data, Side side) {
  return shared_source(
      side_data, side, "ontology", non_empty(side_data.nodes(side).ontology),
      [](const SideData& data, Side own) { return semantic_similarity(data.nodes(own).ontology); });
}

bool covers_any(const Source& source) {
  return std::ranges::find(source.covers, true) != source.covers.end();
}

Source functional_source(const Study& study, Side side) {
  const Source semantic = ontology_source(study.side_data(), other(side));
  const Adjacency& partners = study.partners(side);
  return {"partners' ontology", covers_any(semantic) ? non_empty(partners) : std::vector<bool>(),
          [&partners, semantic] { return functional_similarity(partners, semantic.similarity()); }};
}

std::vector<bool> has_neighbours(const SideData& side_data, Side side) {
  const Nodes& nodes = side_data.nodes(side);
  std::vector<bool> result(nodes.size());
  for (const Network& network : side_data.networks()) {
    const bool at_rows = network.row_type == nodes.type;
    const bool at_columns = network.column_type == nodes.type;
    for (const Pair edge : at_rows || at_columns ? network.edges : std::span<const Pair>()) {
      result[at_rows ? edge.row : edge.column] = true;
      result[at_columns ? edge.column : edge.row] = true;
    }
  }
  return result;
}

/// The sources that the study has, in order of preference.
std::vector<Source> sources(const Study& study, Side side) {
  const SideData& side_data = study.side_data();
  const Nodes& nodes = study.nodes(side);
  std::vector<Source> all = {
      shared_source(side_data, side, "profiles",
                    std::vector<bool>(nodes.features.present.size(), true),
                    [](const SideData& data, Side own) {
                      return profile_similarity(data.nodes(own).features);
                    }),
      ontology_source(side_data, side),
      functional_source(study, side),
      shared_source(side_data, side, "networks", has_neighbours(side_data, side),
                    [](const SideData& data, Side own) {
                      return cosine_similarity(neighbour_sets(data, data.nodes(own)));
                    }),
      shared_source(side_data, side, "groups", non_empty(nodes.groups),
                    [](const SideData& data, Side own) {
                      return cosine_similarity(group_sets(data.nodes(own).groups));
                    }),
      shared_source(side_data, side, "sequences", non_empty(nodes.sequences),
                    [](const SideData& data, Side own) {
                      return cosine_similarity(word_sets(data.nodes(own).sequences));
                    }),
  };
  std::erase_if(all, std::not_fn(covers_any));
  return all;
}

at::Tensor covered_pairs(const Source& source) {
  const at::Tensor nodes =
      to_tensor(std::vector<float>(source.covers.begin(), source.covers.end()));
  return (nodes > 0).unsqueeze(1) & (nodes > 0);
}

}  // namespace

at::Tensor node_similarity(const Study& study, Side side, Uncovered uncovered) {
  const std::vector<Source> preferred = sources(study, side);
  if (preferred.empty()) {
    return gaussian_similarity(study.partners(side));
  }
  at::Tensor similarity = preferred.front().similarity();
  at::Tensor covered = covered_pairs(preferred.front());
  for (const Source& source : std::span(preferred).subspan(1)) {
    if (const at::Tensor added = covered_pairs(source) & ~covered; added.any().item<bool>()) {
      similarity = at::where(added, source.similarity(), similarity);
      covered |= added;
    }
  }
  if (uncovered == Uncovered::Zero || covered.all().item<bool>()) {
    return similarity * covered;
  }
  return at::where(covered, similarity, gaussian_similarity(study.partners(side)));
}

std::vector<std::string> similarity_kinds(const Study& study, Side side, Index node) {
  std::vector<Source> covering = sources(study, side);
  std::erase_if(covering, [&](const Source& source) { return !source.covers[node]; });
  std::vector<std::string> kinds;
  for (Index second = 0; second < study.nodes(side).size(); ++second) {
    const auto first_shared =
        std::ranges::find_if(covering, [&](const Source& source) { return source.covers[second]; });
    kinds.push_back(first_shared == covering.end() ? kLinkSimilarity : first_shared->kind);
  }
  return kinds;
}

std::vector<bool> has_side_data(const SideData& side_data, Side side) {
  const Nodes& nodes = side_data.nodes(side);
  std::vector<bool> result = has_neighbours(side_data, side);
  for (Index node = 0; node < nodes.size(); ++node) {
    const auto has = [&](const TextLists& lists) { return !lists.empty() && !lists[node].empty(); };
    result[node] = result[node] || has(nodes.ontology) || has(nodes.groups) ||
                   has(nodes.sequences) ||
                   (nodes.features.width > 0 && nodes.features.present[node] != 0);
  }
  return result;
}

}  // namespace hgcn
