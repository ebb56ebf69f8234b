#include "hgcn/report/explanation.hpp"

#include <map>
#include <utility>

#include <fmt/format.h>

#include "hgcn/core/text.hpp"
#include "hgcn/io/cells.hpp"
#include "hgcn/io/table_writer.hpp"
#include "hgcn/models/model_file.hpp"
#include "report/pair_context.hpp"
#include "report/support.hpp"

namespace hgcn {
namespace {

Section evidence_section(const Model& model, Pair pair) {
  struct Kind {
    std::string name;
    float effect;
    float share;
  };
  std::vector<Kind> kinds;
  if (const auto attribution = model.attribute(to_tensor(std::vector{pair}))) {
    const std::vector<float> effects = to_floats(attribution->effects);
    const std::vector<float> shares = to_floats(effect_shares(*attribution));
    for (std::size_t kind = 0; kind < effects.size(); ++kind) {
      kinds.push_back({attribution->kinds[kind], effects[kind], shares[kind]});
    }
  }
  const auto total = keep_best(kinds, 0, [](const Kind& kind) { return -kind.effect; });
  return {total == 0 ? "" : "Evidence: how far the score falls when each kind is taken away",
          {{column_of("evidence", kinds, &Kind::name), column_of("effect", kinds, &Kind::effect),
            column_of("share", kinds, &Kind::share)}},
          total};
}

/// Kinds of similarity have different scales, so they take turns to fill the `top` places.
std::int64_t keep_best_of_each_kind(std::vector<Voter>& voters, int top) {
  std::map<std::pair<Side, std::string>, int> seen;
  std::vector<std::pair<int, Voter>> turns;
  turns.reserve(voters.size());
  for (const Voter& voter : voters) {
    turns.emplace_back(seen[{voter.side, voter.kind}]++, voter);
  }
  const std::int64_t total = keep_best(turns, top, &std::pair<int, Voter>::first);
  voters.resize(turns.size());
  std::ranges::transform(turns, voters.begin(), &std::pair<int, Voter>::second);
  return total;
}

Section voter_section(const Model& model, Pair pair, int top) {
  std::vector<Voter> voters = model.voters(pair);
  const std::int64_t total = keep_best_of_each_kind(voters, top);
  const auto nodes = [&](const Voter& voter) -> const Nodes& {
    return model.study().nodes(voter.side);
  };
  return {
      total == 0 ? "" : "Voters: nodes that resemble one of the two and are linked to the other",
      {{column_of("type", voters, [&](auto& voter) { return nodes(voter).type; }),
        column_of("node", voters, [&](auto& voter) { return nodes(voter).ids[voter.node]; }),
        column_of("name", voters,
                  [&](auto& voter) { return display_name(nodes(voter), voter.node); }),
        column_of("similar_by", voters, &Voter::kind),
        column_of("similarity", voters, &Voter::similarity)}},
      total};
}

/// The title and the table, less its empty columns.
std::string format_section(Section section) {
  std::string text = section.title.empty() ? "" : "\n" + section.title + "\n";
  if (section.total == 0) {
    return text;
  }
  std::erase_if(section.table.columns, [](const Column& column) {
    return column.labels.empty() && column.numbers.empty();
  });
  const std::string table = format_table(section.table);
  const std::vector<std::string_view> lines = split(table, '\n');
  for (const std::string_view line : std::span(lines).first(lines.size() - 1)) {
    text += fmt::format("  {}\n", line);
  }
  const std::int64_t left_off = section.total - std::ssize(section.table.columns.front().codes);
  return left_off == 0 ? text : text + fmt::format("  and {} more\n", with_commas(left_off));
}

std::string headline(const TrainedModel& trained, const RankedPair& entry, Side query,
                     bool has_range) {
  const Study& study = trained.model->study();
  const auto title = [&](Side side) {
    return node_title(study.nodes(side), end_of(entry.pair, side));
  };
  const auto links = [&](Side side) {
    return study.partners(side).degree(end_of(entry.pair, side));
  };
  const bool known = study.linked(entry.pair);
  const Index candidates = study.nodes(other(query)).size() - links(query) + (known ? 1 : 0);
  std::string text = fmt::format("{} and {}, by {}\n", title(query), title(other(query)),
                                 printable(trained.spec.label()));
  text += fmt::format("  score        {:.6g} (not a probability)\n", entry.score);
  text += fmt::format("  rank         {} of {} candidates for this {}", with_commas(entry.rank),
                      with_commas(candidates), study.nodes(query).type);
  if (has_range) {
    text += fmt::format("; {} to {} across the ensemble", entry.best_rank, entry.worst_rank);
  }
  text += fmt::format("\n  popularity   rank {} by known links alone; the {} has {}, the {} {}\n",
                      with_commas(entry.popularity_rank), study.nodes(other(query)).type,
                      with_commas(links(other(query))), study.nodes(query).type,
                      with_commas(links(query)));
  return text;
}

std::vector<std::string> cautions(const TrainedModel& trained, const RankedPair& entry) {
  std::vector<std::string> notes;
  if (trained.simulated) {
    notes.emplace_back(kSimulatedNote);
  }
  if (trained.model->study().linked(entry.pair)) {
    notes.emplace_back("This is a known link: the model saw it in training.");
  } else if (entry.support == 0) {
    notes.emplace_back("Nothing but popularity supports this pair.");
  }
  return notes;
}

}  // namespace

Explanation explain_pair(const TrainedModel& trained, Pair pair, Side query, int top) {
  const Model& model = *trained.model;
  const Study& study = model.study();
  const Ranker ranker(model, {.side = query});
  const std::vector<RankedPair> placed = ranker.place(std::vector{pair});
  Explanation result{
      .pair = Shortlist(study, ranker.supports(), {.ranges = ranker.has_ranges(), .known = true})
                  .table(placed),
      .notes = cautions(trained, placed.front()),
      .text = headline(trained, placed.front(), query, ranker.has_ranges())};
  for (const std::string& note : result.notes) {
    result.text += note + "\n";
  }
  const auto add = [&](const Section& section, Frame& table) {
    table = section.table;
    result.text += format_section(section);
    return section.total;
  };

  result.text += "\nWHAT MOVED THE SCORE\n";
  const bool has_evidence = add(evidence_section(model, pair), result.evidence) > 0;
  const bool has_voters = add(voter_section(model, pair, top), result.voters) > 0;
  if (!has_evidence) {
    result.notes.push_back(
        fmt::format("{} cannot split its score by kind of evidence{}; {} can.", trained.spec.name(),
                    has_voters ? "" : ", and names no voters for this pair", kDefaultModel));
    result.text += "\n" + result.notes.back() + "\n";
  }

  result.text +=
      "\nCONTEXT: what the study holds on this pair, whether or not it moved the score\n";
  add(shared_neighbours(study, pair, top), result.shared);
  add(network_paths(study, pair, top), result.network_paths);
  add(seed_matches(study, pair, top), result.seed_sites);
  add(link_paths(study, pair, top), result.link_paths);
  return result;
}

}  // namespace hgcn
