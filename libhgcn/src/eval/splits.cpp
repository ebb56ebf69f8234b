#include "hgcn/eval/splits.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/memory.hpp"
#include "hgcn/core/random.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/data/identifiers.hpp"
#include "hgcn/io/cells.hpp"

namespace hgcn {
namespace {

constexpr double kHoldoutShare = 0.1;
/// A held-out link is kept in its fold, in the fold's jobs and in the result.
constexpr double kBytesPerHeldOutLink = 4 * sizeof(Pair);

void require_enough(std::int64_t have, int folds, const std::string& what) {
  if (have < folds) {
    throw InputError(fmt::format(
        "evaluation.folds: {} folds need at least as many {}, but there are {}; use fewer folds",
        folds, what, have));
  }
}

std::vector<Fold> split_links(const Study& study, int count, Random random) {
  std::vector<Pair> links = study.links();
  require_enough(std::ssize(links), count, "links");
  random.shuffle(links);
  std::vector<Fold> folds(count);
  for (std::size_t i = 0; i < links.size(); ++i) {
    folds[i % count].test.push_back(links[i]);
  }
  return folds;
}

Fold split_holdout(const Study& study, Random random) {
  std::vector<Pair> links = study.links();
  if (links.size() < 3) {
    throw InputError("a holdout split needs at least 3 links: to train, to validate and to test");
  }
  random.shuffle(links);
  const auto size = std::max<std::int64_t>(1, std::llround(kHoldoutShare * links.size()));
  return {.test = {links.begin(), links.begin() + size},
          .validation = {links.begin() + size, links.begin() + 2 * size}};
}

std::vector<Fold> split_each_link(const Study& study, const Queries& queries) {
  std::vector<Fold> folds;
  for (const Pair link : study.links()) {
    if (queries.named.empty() ||
        std::ranges::count(queries.named, end_of(link, queries.side)) > 0) {
      folds.push_back({.test = {link}});
    }
  }
  return folds;
}

/// For each node, the lowest node that a chain of shared groups leads to.
std::vector<Index> join_groups(const Nodes& nodes, bool by_group) {
  std::vector<Index> leader(nodes.size());
  std::iota(leader.begin(), leader.end(), 0);
  const auto find = [&](Index node) {
    while (leader[node] != node) {
      node = leader[node] = leader[leader[node]];
    }
    return node;
  };
  std::map<std::string_view, Index> first_member;
  for (Index node = 0; by_group && node < nodes.size(); ++node) {
    for (const std::string& group : nodes.groups[node]) {
      const auto [low, high] =
          std::minmax({find(node), find(first_member.emplace(group, node).first->second)});
      leader[high] = low;
    }
  }
  for (Index node = 0; node < nodes.size(); ++node) {
    leader[node] = find(node);
  }
  return leader;
}

/// The sets of linked nodes that are held out together.
std::vector<std::vector<Index>> node_units(const Study& study, Side side, bool by_group) {
  const Nodes& nodes = study.nodes(side);
  if (by_group && nodes.groups.empty()) {
    throw InputError(fmt::format(
        "evaluation.groups: the study has no groups of {0}; give data.groups.{0}", nodes.type));
  }
  const std::vector<Index> leader = join_groups(nodes, by_group);
  std::vector<std::vector<Index>> units(nodes.size());
  for (Index node = 0; node < nodes.size(); ++node) {
    if (study.partners(side).degree(node) > 0) {
      units[leader[node]].push_back(node);
    }
  }
  std::erase_if(units, [](const auto& unit) { return unit.empty(); });
  return units;
}

std::vector<Fold> split_nodes(const Study& study, Side side, const EvaluationOptions& options,
                              Random random) {
  std::vector<std::vector<Index>> units = node_units(study, side, options.groups);
  require_enough(
      std::ssize(units), options.folds,
      fmt::format("{} {} with links", study.nodes(side).type, options.groups ? "groups" : "nodes"));
  random.shuffle(units);
  // The largest first, each into the emptiest fold, keeps folds of unequal groups even.
  std::ranges::stable_sort(units, std::greater(), [](const auto& unit) { return unit.size(); });
  std::vector<Fold> folds(options.folds, {.whole_nodes = side});
  std::vector<std::size_t> sizes(options.folds);
  for (const std::vector<Index>& unit : units) {
    const auto fold = std::ranges::min_element(sizes) - sizes.begin();
    sizes[fold] += unit.size();
    for (const Index node : unit) {
      for (const Index partner : study.partners(side)[node]) {
        folds[fold].test.push_back(pair_of(side, node, partner));
      }
    }
  }
  return folds;
}

Fold split_time(const Study& study, const std::string& cutoff_text) {
  const std::vector<double>& dates = study.dates();
  if (dates.empty()) {
    throw InputError("a time split needs dates; name their column in data.links.date");
  }
  const std::optional<double> number = parse_number(cutoff_text);
  const std::optional<double> cutoff = number ? number : parse_date(cutoff_text);
  if (!cutoff) {
    throw InputError(fmt::format(
        "evaluation.cutoff: a time split needs a number or a date such as 2015-12-31, got '{}'",
        cutoff_text));
  }
  Fold fold{.later = true};
  double first = INFINITY;
  double last = -INFINITY;
  for (std::size_t i = 0; i < dates.size(); ++i) {
    first = std::fmin(first, dates[i]);
    last = std::fmax(last, dates[i]);
    if (dates[i] > *cutoff) {
      fold.test.push_back(study.links()[i]);
    }
  }
  if (!(first <= *cutoff && *cutoff < last)) {
    throw InputError(fmt::format(
        "evaluation.cutoff: {} must have links on both sides, but their dates run from {} to {}",
        cutoff_text, first, last));
  }
  return fold;
}

std::vector<Fold> split_once(const Study& study, const EvaluationOptions& options,
                             const Queries& queries, Random random) {
  switch (options.split) {
    case SplitKind::Holdout:
      return {split_holdout(study, random)};
    case SplitKind::LeaveOneOut:
      return split_each_link(study, queries);
    case SplitKind::Nodes:
      return split_nodes(study, queries.side, options, random);
    case SplitKind::Time:
      return {split_time(study, options.cutoff)};
    default:
      return split_links(study, options.folds, random);
  }
}

}  // namespace

Queries find_queries(const Study& study, const EvaluationOptions& options) {
  Queries queries;
  if (!options.type.empty()) {
    queries.side = study.side_data().side_of(options.type);
  }
  if (options.nodes.empty()) {
    return queries;
  }
  const auto has_first = [&](Side side) {
    return NodeIndex(study.nodes(side)).find(options.nodes[0]);
  };
  if (options.type.empty() && !has_first(Side::Rows) && has_first(Side::Columns)) {
    queries.side = Side::Columns;
  }
  const NodeIndex index(study.nodes(queries.side));
  for (const std::string& name : options.nodes) {
    const std::optional<Index> node = index.find(name);
    if (!node) {
      throw InputError("evaluation.nodes: " + index.why_not(name));
    }
    if (study.partners(queries.side).degree(*node) == 0) {
      throw InputError(fmt::format("evaluation.nodes: '{}' has no link to hold out", name));
    }
    queries.named.push_back(*node);
  }
  return queries;
}

std::vector<Fold> make_folds(const Study& study, const EvaluationOptions& options,
                             std::int64_t seed) {
  if (options.split == SplitKind::File) {
    if (options.file.empty()) {
      throw InputError("a file split needs evaluation.file, a table in the format of folds.tsv");
    }
    return read_folds(study, options.file);
  }
  require_memory(kBytesPerHeldOutLink * options.repeats * study.links().size(),
                 fmt::format("a split with {} repeats", options.repeats), "use fewer repeats");
  const Queries queries = find_queries(study, options);
  std::vector<Fold> folds;
  for (int repeat = 1; repeat <= options.repeats; ++repeat) {
    int number = 0;
    for (Fold& fold :
         split_once(study, options, queries, Random(seed).split("folds").split(repeat))) {
      fold.repeat = repeat;
      fold.number = ++number;
      std::ranges::sort(fold.test);
      std::ranges::sort(fold.validation);
      folds.push_back(std::move(fold));
    }
  }
  return folds;
}

bool is_leave_one_out(const std::vector<Fold>& folds) {
  return std::ranges::all_of(folds, [](const Fold& fold) {
    return fold.test.size() == 1 && fold.validation.empty() && !fold.whole_nodes;
  });
}

Study training_study(const Study& study, const Fold& fold) {
  std::vector<Pair> hidden = fold.test;
  hidden.insert(hidden.end(), fold.validation.begin(), fold.validation.end());
  const Study training = study.without_links(hidden);
  return fold.later ? training : training.without_dates();
}

}  // namespace hgcn
