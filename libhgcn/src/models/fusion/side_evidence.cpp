#include "models/fusion/side_evidence.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hgcn/core/error.hpp"
#include "hgcn/data/seed_sites.hpp"
#include "models/fusion/resemblance.hpp"
#include "models/fusion/site_channels.hpp"

namespace hgcn::fusion {
namespace {

using Texts = std::vector<std::string>;

/// Adds the steps for one kind of evidence on one side.
class Planner {
 public:
  Planner(Plan& plan, Side side, std::string kind)
      : plan_(plan), side_(side), kind_(std::move(kind)) {}

  /// `find(side_data, nodes, search)`, where `nodes` are those of this side.
  template <class Find>
  void similarity(const std::string& detail, const Find& find) {
    plan_.similarities.push_back(
        {{side_, kind_, detail}, [find, side = side_](const SideData& data, const Search& search) {
           return find(data, data.nodes(side), search);
         }});
  }

  /// `measure(side_data, nodes, node)`.
  template <class Measure>
  void trait(const std::string& detail, const Measure& measure) {
    plan_.traits.push_back({{side_, kind_, detail}, [measure, side = side_](const SideData& data) {
                              std::vector<float> values(data.nodes(side).size());
                              for (Index node = 0; node < std::ssize(values); ++node) {
                                values[node] = measure(data, data.nodes(side), node);
                              }
                              return values;
                            }});
  }

 private:
  Plan& plan_;
  Side side_;
  std::string kind_;
};

/// The mean of `value(item)`, or 0 without items.
template <class Items, class Value>
double mean_over(const Items& items, Value value) {
  const double sum = std::transform_reduce(items.begin(), items.end(), 0.0, std::plus(), value);
  return items.empty() ? 0 : sum / items.size();
}

void plan_profiles(Planner steps) {
  steps.similarity("cosine", [](const SideData&, const Nodes& nodes, const Search& search) {
    return nearest_by_profile(search, nodes.features);
  });
  steps.trait("known", [](const SideData&, const Nodes& nodes, Index node) {
    return nodes.features.present[node];
  });
  steps.trait("level", [](const SideData&, const Nodes& nodes, Index node) {
    const std::size_t width = nodes.features.width;
    return std::asinh(
        mean_over(std::span(nodes.features.values).subspan(node * width, width), std::identity()));
  });
}

void plan_ontology(Planner steps) {
  steps.similarity("ancestors", [](const SideData&, const Nodes& nodes, const Search& search) {
    return nearest_by_ancestors(search, nodes.ontology);
  });
  steps.trait("depth", [](const SideData&, const Nodes& nodes, Index node) {
    return mean_over(nodes.ontology[node],
                     [](const std::string& term) { return 1.0 + std::ranges::count(term, '.'); });
  });
}

void plan_groups(Planner steps) {
  steps.similarity("shared", [](const SideData&, const Nodes& nodes, const Search& search) {
    return nearest_by_texts(search, nodes.groups);
  });
  steps.trait("known", [](const SideData&, const Nodes& nodes, Index node) {
    return nodes.groups[node].empty() ? 0 : 1;
  });
}

TextLists seeds_of(TextLists sequences) {
  for (Texts& own : sequences) {
    std::erase_if(own, [](const std::string& sequence) { return !is_mature(sequence); });
    std::ranges::transform(own, own.begin(),
                           [](const std::string& mature) { return std::string(seed_of(mature)); });
  }
  return sequences;
}

double gc_content(std::string_view sequence) {
  return mean_over(sequence,
                   [](char letter) { return letter == 'G' || letter == 'C' ? 1.0 : 0.0; });
}

void plan_sequences(Planner steps, bool mature) {
  steps.similarity("words", [](const SideData&, const Nodes& nodes, const Search& search) {
    return nearest_by_words(search, nodes.sequences);
  });
  if (mature) {
    steps.similarity("seed", [](const SideData&, const Nodes& nodes, const Search& search) {
      return nearest_by_texts(search, seeds_of(nodes.sequences));
    });
  }
  steps.trait("length", [](const SideData&, const Nodes& nodes, Index node) {
    return std::log1p(mean_over(nodes.sequences[node], std::ranges::ssize));
  });
  steps.trait("gc", [mature](const SideData&, const Nodes& nodes, Index node) {
    return mean_over(nodes.sequences[node], [&](std::string_view sequence) {
      return gc_content(mature && is_mature(sequence) ? seed_of(sequence) : sequence);
    });
  });
}

void plan_neighbours(Planner steps, const SideData& side_data, const std::string& type) {
  steps.similarity(type, [type](const SideData& data, const Nodes& nodes, const Search& search) {
    const Adjacency& sets = data.relation(nodes.type, type);
    return type == nodes.type ? nearest_in_network(search, sets) : nearest_by_sets(search, sets);
  });
  steps.trait(type, [type](const SideData& data, const Nodes& nodes, Index node) {
    return std::log1p(data.relation(nodes.type, type).degree(node));
  });
  // Whether the neighbours are themselves well connected, in each network that they are part of.
  for (const Nodes& onward : side_data.types()) {
    if (side_data.joins(type, onward.type)) {
      steps.trait(type + " to " + onward.type,
                  [type, to = onward.type](const SideData& data, const Nodes& nodes, Index node) {
                    const Adjacency& next = data.relation(type, to);
                    return mean_over(data.relation(nodes.type, type)[node], [&](Index neighbour) {
                      return std::log1p(next.degree(neighbour));
                    });
                  });
    }
  }
}

void plan_side(Plan& plan, const SideData& side_data, Side side) {
  const Nodes& nodes = side_data.nodes(side);
  if (nodes.features.width > 0) {
    plan_profiles({plan, side, "profiles"});
  }
  if (!nodes.ontology.empty()) {
    plan_ontology({plan, side, "ontology"});
  }
  if (!nodes.groups.empty()) {
    plan_groups({plan, side, "groups"});
  }
  if (!nodes.sequences.empty()) {
    plan_sequences({plan, side, "sequences"}, mostly_mature(nodes.sequences));
  }
  if (side_data.joins(nodes.type, nodes.type)) {
    plan_neighbours({plan, side, "network"}, side_data, nodes.type);
  }
  for (const Nodes& further : side_data.further_types()) {
    if (side_data.joins(nodes.type, further.type)) {
      plan_neighbours({plan, side, kind_of_neighbours(further.type)}, side_data, further.type);
    }
  }
  if (plan.mirnas) {
    plan.traits.push_back({{side, kSeedSites, "partners"}, [side](const SideData& data) {
                             return log_partners_with_sites(data, side);
                           }});
  }
}

void leave_out(Plan& plan, const Texts& without) {
  std::set<std::string> kinds = {kLinks, kDates};
  for (const Plan::TraitStep& step : plan.traits) {
    kinds.insert(step.label.kind);
  }
  for (const std::string& kind : without) {
    if (!kinds.contains(kind)) {
      throw InputError(fmt::format("fusion cannot leave out '{}'; this study has: {}", kind,
                                   fmt::join(kinds, ", ")));
    }
    const auto matches = [&](const auto& step) { return step.label.kind == kind; };
    std::erase_if(plan.similarities, matches);
    std::erase_if(plan.traits, matches);
    std::erase_if(plan.shared_types,
                  [&](const std::string& type) { return kind_of_neighbours(type) == kind; });
    plan.mirnas = kind == kSeedSites ? std::nullopt : plan.mirnas;
    plan.links = plan.links && kind != kLinks;
    plan.dates = plan.dates && kind != kDates;
  }
}

}  // namespace

std::string Label::key() const {
  return fmt::format("{}.{}.{}", side == Side::Rows ? "rows" : "columns", kind, detail);
}

bool Plan::describes(Side side) const {
  return std::ranges::any_of(traits,
                             [&](const TraitStep& step) { return step.label.side == side; });
}

std::string kind_of_neighbours(const std::string& type) {
  return type.ends_with('s') ? type : type + 's';
}

Plan plan_evidence(const SideData& side_data, const Texts& without) {
  Plan plan;
  plan.mirnas = mirna_side(side_data);
  for (const Side side : kSides) {
    plan_side(plan, side_data, side);
  }
  for (const Nodes& further : side_data.further_types()) {
    if (std::ranges::all_of(kSides, [&](Side side) {
          return side_data.joins(side_data.nodes(side).type, further.type);
        })) {
      plan.shared_types.push_back(further.type);
    }
  }
  leave_out(plan, without);
  return plan;
}

SideEvidence SideEvidence::gather(Plan plan, const SideData& side_data, const Context& context) {
  SideEvidence evidence{.plan = std::move(plan), .similarities = {}, .traits = {}};
  for (const Plan::SimilarityStep& step : evidence.plan.similarities) {
    const Index nodes = side_data.nodes(step.label.side).size();
    const Search search{0, nodes, neighbour_count(nodes), [&] { context.check_cancelled(); }};
    const auto find = [&](const SideData& data) {
      return std::make_shared<const Neighbours>(step.find(data, search));
    };
    evidence.similarities.push_back(
        {step.label, side_data.memo("fusion neighbours " + step.label.key(), find)});
  }
  for (const Plan::TraitStep& step : evidence.plan.traits) {
    context.check_cancelled();
    evidence.traits.push_back(
        {step.label, side_data.memo("fusion trait " + step.label.key(), step.measure)});
  }
  return evidence;
}

SideEvidence SideEvidence::with_node(const SideData& extended, Side side) const {
  const Index added = extended.nodes(side).size() - 1;
  SideEvidence evidence = *this;
  for (std::size_t i = 0; i < similarities.size(); ++i) {
    if (const auto& [label, known] = similarities[i]; label.side == side) {
      const Search search{added, added + 1, known->width(), {}};
      evidence.similarities[i].neighbours = std::make_shared<const Neighbours>(
          known->followed_by(plan.similarities[i].find(extended, search)));
    }
  }
  for (std::size_t i = 0; i < traits.size(); ++i) {
    if (traits[i].label.side == side) {
      evidence.traits[i].values.push_back(plan.traits[i].measure(extended).back());
    }
  }
  return evidence;
}

}  // namespace hgcn::fusion
