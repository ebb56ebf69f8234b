#include "report/pair_context.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hgcn/core/text.hpp"
#include "hgcn/data/seed_sites.hpp"

namespace hgcn {
namespace {

/// How the two ends of a pair reach the nodes of a further type, such as genes.
struct Bridge {
  const Nodes* nodes;
  const Adjacency* from_rows;
  const Adjacency* from_columns;
  std::span<const Index> of_row;
  std::span<const Index> of_column;
};

std::vector<Bridge> bridges(const Study& study, Pair pair) {
  std::vector<Bridge> found;
  for (const Nodes& nodes : study.side_data().further_types()) {
    const Adjacency& rows = study.side_data().relation(study.nodes(Side::Rows).type, nodes.type);
    const Adjacency& columns =
        study.side_data().relation(study.nodes(Side::Columns).type, nodes.type);
    if (rows.entries() > 0 && columns.entries() > 0) {
      found.push_back({&nodes, &rows, &columns, rows[pair.row], columns[pair.column]});
    }
  }
  return found;
}

std::vector<Index> common(std::span<const Index> first, std::span<const Index> second) {
  std::vector<Index> both;
  std::ranges::set_intersection(first, second, std::back_inserter(both));
  return both;
}

std::vector<Index> without(std::span<const Index> nodes, std::span<const Index> others) {
  std::vector<Index> rest;
  std::ranges::set_difference(nodes, others, std::back_inserter(rest));
  return rest;
}

constexpr Index kNone = -1;

struct NetworkPath {
  const Nodes* nodes = nullptr;
  Index from = kNone;
  Index via = kNone;
  Index to = kNone;
  /// The product of the degrees along it.
  double crowding = 0;
};

/// For each node of a network, its neighbour of least degree among `ends`.
std::vector<Index> quietest_neighbours(const Adjacency& network, std::span<const Index> ends) {
  std::vector<Index> quietest(network.rows(), kNone);
  for (const Index end : ends) {
    for (const Index node : network[end]) {
      if (quietest[node] == kNone || network.degree(end) < network.degree(quietest[node])) {
        quietest[node] = end;
      }
    }
  }
  return quietest;
}

std::vector<NetworkPath> shortest_paths(const Bridge& bridge, const Adjacency& network) {
  const std::vector<Index> starts = without(bridge.of_row, bridge.of_column);
  const std::vector<Index> ends = without(bridge.of_column, bridge.of_row);
  const auto degree = [&](Index node) { return static_cast<double>(network.degree(node)); };
  std::vector<NetworkPath> paths;
  for (const Index from : starts) {
    for (const Index to : common(network[from], ends)) {
      paths.push_back({bridge.nodes, from, kNone, to, degree(from) * degree(to)});
    }
  }
  if (!paths.empty()) {
    return paths;
  }
  const std::vector<Index> from = quietest_neighbours(network, starts);
  const std::vector<Index> to = quietest_neighbours(network, ends);
  for (Index via = 0; via < network.rows(); ++via) {
    if (from[via] != kNone && to[via] != kNone) {
      paths.push_back({bridge.nodes, from[via], via, to[via],
                       degree(from[via]) * degree(via) * degree(to[via])});
    }
  }
  return paths;
}

struct SeedMatch {
  SeedSite site;
  std::string seed;
  std::string letters;
};

std::string as_rna(std::string_view sequence) {
  std::string letters(sequence);
  std::ranges::replace(letters, 'T', 'U');
  return letters;
}

std::vector<SeedMatch> find_matches(std::span<const std::string> mirnas,
                                    std::span<const std::string> targets) {
  std::vector<SeedMatch> matches;
  for (const std::string& mirna : mirnas) {
    for (const std::string_view target : targets) {
      for (const SeedSite& site : seed_sites(mirna, target)) {
        matches.push_back({site, as_rna(seed_of(mirna)),
                           as_rna(target.substr(site.begin(), site.end() - site.begin()))});
      }
    }
  }
  return matches;
}

/// Paths are for reading, so a node stands in them by its display name if it has one.
std::string reading_name(const Nodes& nodes, Index node) {
  if (node == kNone) {
    return {};
  }
  const std::string name = display_name(nodes, node);
  return name.empty() ? nodes.ids[node] : name;
}

}  // namespace

std::string display_name(const Nodes& nodes, Index node) {
  return nodes.names.empty() ? std::string() : nodes.names[node];
}

Section shared_neighbours(const Study& study, Pair pair, int top) {
  struct Shared {
    const Nodes* nodes;
    Index node;
    Index rows;
    Index columns;
  };
  const std::string& row_type = study.nodes(Side::Rows).type;
  const std::string& column_type = study.nodes(Side::Columns).type;
  std::vector<Shared> shared;
  std::vector<std::string> titles;
  for (const Bridge& bridge : bridges(study, pair)) {
    const Adjacency to_rows = bridge.from_rows->transposed();
    const Adjacency to_columns = bridge.from_columns->transposed();
    const std::vector<Index> both = common(bridge.of_row, bridge.of_column);
    for (const Index node : both) {
      shared.push_back({bridge.nodes, node, to_rows.degree(node), to_columns.degree(node)});
    }
    // Well-studied genes are shared often, so chance draws each in proportion to its degree.
    double by_chance = 0;
    for (const Index node : bridge.of_row) {
      by_chance += std::min(1.0, static_cast<double>(to_columns.degree(node)) *
                                     static_cast<double>(bridge.of_column.size()) /
                                     static_cast<double>(to_columns.entries()));
    }
    titles.push_back(fmt::format(
        "Shared {} nodes: {} of the {}'s {} and the {}'s {}; chance would give about {:.1f}",
        bridge.nodes->type, with_commas(std::ssize(both)), row_type,
        with_commas(std::ssize(bridge.of_row)), column_type,
        with_commas(std::ssize(bridge.of_column)), by_chance));
  }
  const auto total = keep_best(
      shared, top, [](const Shared& entry) { return std::int64_t{entry.rows} * entry.columns; });
  return {fmt::to_string(fmt::join(titles, "\n")),
          {{column_of("type", shared, [](auto& entry) { return entry.nodes->type; }),
            column_of("node", shared, [](auto& entry) { return entry.nodes->ids[entry.node]; }),
            column_of("name", shared,
                      [](auto& entry) { return display_name(*entry.nodes, entry.node); }),
            column_of(row_type + "_count", shared, &Shared::rows),
            column_of(column_type + "_count", shared, &Shared::columns)}},
          total};
}

Section network_paths(const Study& study, Pair pair, int top) {
  std::vector<NetworkPath> paths;
  std::vector<std::string> titles;
  for (const Bridge& bridge : bridges(study, pair)) {
    const std::string& type = bridge.nodes->type;
    if (const Adjacency& network = study.side_data().relation(type, type); network.entries() > 0) {
      const std::vector<NetworkPath> found = shortest_paths(bridge, network);
      paths.insert(paths.end(), found.begin(), found.end());
      titles.push_back(fmt::format(
          "Shortest paths in the {0} network, from a {0} of the {1} to a {0} of the {2}: {3}", type,
          study.nodes(Side::Rows).type, study.nodes(Side::Columns).type,
          found.empty() ? "none within two edges" : with_commas(std::ssize(found))));
    }
  }
  const auto total = keep_best(paths, top, &NetworkPath::crowding);
  const auto stop = [&](const std::string& name, Index NetworkPath::* node) {
    return column_of(name, paths,
                     [&](auto& path) { return reading_name(*path.nodes, path.*node); });
  };
  return {fmt::to_string(fmt::join(titles, "\n")),
          {{column_of("type", paths, [](auto& path) { return path.nodes->type; }),
            stop("from", &NetworkPath::from), stop("via", &NetworkPath::via),
            stop("to", &NetworkPath::to)}},
          total};
}

Section seed_matches(const Study& study, Pair pair, int top) {
  std::vector<SeedMatch> matches;
  std::string title;
  if (const std::optional<Side> side = mirna_side(study.side_data())) {
    const Nodes& targets = study.nodes(other(*side));
    const auto& mirnas = study.nodes(*side).sequences[end_of(pair, *side)];
    const auto& sequences = targets.sequences[end_of(pair, other(*side))];
    matches = find_matches(mirnas, sequences);
    const bool searched = std::ranges::any_of(mirnas, is_mature) && !sequences.empty();
    title = fmt::format("Seed sites in the {}, counted from 1: {}", targets.type,
                        !searched         ? "not searched, for want of a sequence"
                        : matches.empty() ? "none"
                                          : with_commas(std::ssize(matches)));
  }
  const auto total =
      keep_best(matches, top, [](auto& match) { return -static_cast<int>(match.site.kind); });
  return {title,
          {{column_of("site", matches, [](auto& match) { return site_name(match.site.kind); }),
            column_of("seed", matches, &SeedMatch::seed),
            column_of("match", matches, &SeedMatch::letters),
            column_of("start", matches, [](auto& match) { return match.site.begin() + 1; }),
            column_of("end", matches, [](auto& match) { return match.site.end(); })}},
          total};
}

Section link_paths(const Study& study, Pair pair, int top) {
  const Adjacency& of_row = study.partners(Side::Rows);
  const Adjacency& of_column = study.partners(Side::Columns);
  std::vector<Pair> middles;
  for (const Index column : of_row[pair.row]) {
    for (const Index row : common(of_column[column], of_column[pair.column])) {
      if (row != pair.row && column != pair.column) {
        middles.push_back({row, column});
      }
    }
  }
  const auto weight = [&](Pair middle) {
    return 1 / std::sqrt(static_cast<double>(of_row.degree(middle.row)) *
                         of_column.degree(middle.column));
  };
  const auto total = keep_best(middles, top, [&](Pair middle) { return -weight(middle); });
  const auto stop = [&](Side side) {
    const Nodes& nodes = study.nodes(side);
    return column_of(nodes.type, middles,
                     [&](Pair middle) { return reading_name(nodes, end_of(middle, side)); });
  };
  return {fmt::format("Chains of three known links, from this {0} through another {1} and another "
                      "{0} to this {1}: {2}",
                      study.nodes(Side::Rows).type, study.nodes(Side::Columns).type,
                      total == 0 ? "none" : with_commas(total)),
          {{stop(Side::Columns), stop(Side::Rows), column_of("weight", middles, weight)}},
          total};
}

}  // namespace hgcn
