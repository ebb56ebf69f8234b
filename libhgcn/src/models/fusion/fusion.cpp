#include <algorithm>

#include <ATen/ops/empty.h>
#include <fmt/format.h>

#include "core/memory_hints.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/core/options.hpp"
#include "models/builtin.hpp"
#include "models/fusion/episodes.hpp"
#include "models/fusion/ranker.hpp"
#include "models/fusion/track_record.hpp"

namespace hgcn {
namespace fusion {
namespace {

Index checked_node(std::int64_t node, Index count) {
  if (node < 0 || node >= count) {
    throw InputError(fmt::format("a node index lies outside 0 to {}", count - 1));
  }
  return static_cast<Index>(node);
}

template <class Value>
std::span<const Value> values_of(const at::Tensor& contiguous) {
  return {contiguous.const_data_ptr<Value>(), static_cast<std::size_t>(contiguous.numel())};
}

std::vector<Index> to_nodes(const at::Tensor& nodes, Index count) {
  const at::Tensor plain = nodes.to(at::kCPU, at::kLong).contiguous();
  std::vector<Index> list(plain.numel());
  std::ranges::transform(values_of<std::int64_t>(plain), list.begin(),
                         [&](std::int64_t node) { return checked_node(node, count); });
  return list;
}

void save_similarity(const Similarity& similarity, State& state) {
  const Neighbours& neighbours = *similarity.neighbours;
  const at::Tensor nodes = at::empty({neighbours.size(), neighbours.width()}, at::kInt);
  const at::Tensor values = at::empty(nodes.sizes(), at::kFloat);
  std::ranges::transform(neighbours.table(), nodes.data_ptr<Index>(), &Neighbour::node);
  std::ranges::transform(neighbours.table(), values.data_ptr<float>(), &Neighbour::similarity);
  state[similarity.label.key() + ".neighbours"] = nodes;
  state[similarity.label.key() + ".similarities"] = values;
}

Similarity load_similarity(const Label& label, const Study& study, const State& state) {
  const Index count = study.nodes(label.side).size();
  const auto part = [&](const char* name, at::ScalarType type) {
    return expect(state, label.key() + name, {count, neighbour_count(count)}, type)
        .cpu()
        .contiguous();
  };
  const at::Tensor nodes = part(".neighbours", at::kInt);
  const at::Tensor values = part(".similarities", at::kFloat);
  std::vector<Neighbour> table;
  reserve_on_huge_pages(table, nodes.numel());
  table.resize(nodes.numel());
  std::ranges::transform(
      values_of<Index>(nodes), values_of<float>(values), table.begin(),
      [&](Index node, float value) { return Neighbour{checked_node(node, count), value}; });
  return {label, std::make_shared<const Neighbours>(std::move(table), nodes.size(1))};
}

/// Turns links and side data into channels, and lets an ensemble of small networks weigh them.
class Fusion : public Model {
 public:
  void declare(OptionTable& table) override {
    options_.declare(table);
    table.add("without", without_,
              "Kinds of evidence to leave out, such as links, dates, genes or 'seed sites'.");
  }

  void check(const SideData& side_data) const override { plan_evidence(side_data, without_); }

  void prepare(const SideData& side_data, const Context& context) const override {
    SideEvidence::gather(plan_evidence(side_data, without_), side_data, context);
  }

  State state() const override {
    State state;
    for (const auto* similarities : {&by_links_, &evidence_.similarities}) {
      for (const Similarity& similarity : *similarities) {
        save_similarity(similarity, state);
      }
    }
    for (const Trait& trait : evidence_.traits) {
      state[trait.label.key()] = to_tensor(trait.values);
    }
    ranker_->save(state);
    record_.save(state);
    return state;
  }

  at::Tensor score(const at::Tensor& rows, const at::Tensor& columns) const override {
    const std::vector<Index> row_list = to_nodes(rows, study().rows());
    return ranker_->score(*channels_, row_list, to_nodes(columns, study().columns()));
  }

  std::optional<at::Tensor> score_members(const at::Tensor& rows,
                                          const at::Tensor& columns) const override {
    const std::vector<Index> row_list = to_nodes(rows, study().rows());
    return ranker_->score_members(*channels_, row_list, to_nodes(columns, study().columns()));
  }

  at::Tensor score_pairs(const PairIndex& pairs) const override {
    const std::vector<Pair> list = checked(pairs);
    return ranker_->score_pairs(*channels_, list);
  }

  std::optional<Attribution> attribute(const PairIndex& pairs) const override {
    const std::vector<Pair> list = checked(pairs);
    return ranker_->attribute(*channels_, list);
  }

  at::Tensor score_new(const Study& extended, Side side) const override {
    if (!reads_side_data(side)) {
      throw InputError(fmt::format(
          "this model was trained without side data for {0} nodes, so it cannot tell one new {0} "
          "from another; train it with their genes, profiles, sequences, ontology or groups",
          study().nodes(side).type));
    }
    std::vector<Similarity> by_links = by_links_;
    for (auto& [label, neighbours] : by_links) {
      if (const int width = neighbours->width(); label.side == side) {
        neighbours = std::make_shared<const Neighbours>(
            neighbours->followed_by({std::vector<Neighbour>(width), width}));
      }
    }
    const Channels channels(extended, evidence_.with_node(extended.side_data(), side), by_links);
    std::vector<Pair> pairs(study().nodes(other(side)).size());
    for (Index partner = 0; partner < std::ssize(pairs); ++partner) {
      pairs[partner] = pair_of(side, study().nodes(side).size(), partner);
    }
    return ranker_->score_pairs(channels, pairs);
  }

  bool reads_side_data(Side side) const override { return evidence_.plan.describes(side); }

  std::optional<float> threshold() const override { return 0; }
  TrainingCurves curves() const override { return ranker_ ? ranker_->curves() : TrainingCurves(); }

  std::vector<Voter> voters(Pair pair) const override {
    std::vector<Voter> found;
    for (const auto* similarities : {&by_links_, &evidence_.similarities}) {
      for (const Similarity& similarity : *similarities) {
        add_voters(similarity, pair, found);
      }
    }
    std::ranges::stable_sort(found, std::greater(), &Voter::similarity);
    return found;
  }

  std::optional<Precision> precision_at(Side side, int known_links, int k) const override {
    return record_.precision_at(side, known_links, k);
  }

 private:
  void learn(const FitContext& context) override {
    evidence_ = SideEvidence::gather(plan(), study().side_data(), context.run);
    ranker_.emplace(study(), evidence_, options_, context);
    record_ = context.scores_only
                  ? TrackRecord()
                  : TrackRecord(study(), evidence_, options_,
                                {context.run, context.random.split("record"), context.device});
    by_links_ = link_similarities(study(), evidence_.plan, context.run);
    channels_.emplace(study(), evidence_, by_links_);
  }

  void load_state(const State& state) override {
    evidence_ = {.plan = plan(), .similarities = {}, .traits = {}};
    for (const Plan::SimilarityStep& step : evidence_.plan.similarities) {
      evidence_.similarities.push_back(load_similarity(step.label, study(), state));
    }
    for (const Plan::TraitStep& step : evidence_.plan.traits) {
      const Index nodes = study().nodes(step.label.side).size();
      evidence_.traits.push_back({step.label, to_floats(expect(state, step.label.key(), {nodes}))});
    }
    by_links_.clear();
    for (const Label& label : link_labels(evidence_.plan)) {
      by_links_.push_back(load_similarity(label, study(), state));
    }
    channels_.emplace(study(), evidence_, by_links_);
    ranker_.emplace(state, evidence_.plan, channels_->count(), options_, device());
    record_ = TrackRecord(state);
  }

  Plan plan() const {
    Plan plan = plan_evidence(study().side_data(), without_);
    plan.dates = plan.dates && Timeline(study()).usable();
    return plan;
  }

  std::vector<Pair> checked(const PairIndex& pairs) const {
    std::vector<Pair> list(pairs.size());
    std::ranges::transform(to_nodes(pairs.rows, study().rows()),
                           to_nodes(pairs.columns, study().columns()), list.begin(),
                           [](Index row, Index column) { return Pair{row, column}; });
    return list;
  }

  /// A node that votes twice for one kind of evidence is listed once, with the larger similarity.
  void add_voters(const Similarity& similarity, Pair pair, std::vector<Voter>& found) const {
    const Label& label = similarity.label;
    for (const Neighbour& neighbour : (*similarity.neighbours)[end_of(pair, label.side)]) {
      if (!study().linked(pair_of(label.side, neighbour.node, end_of(pair, other(label.side))))) {
        continue;
      }
      const auto listed = std::ranges::find_if(found, [&](const Voter& voter) {
        return voter.side == label.side && voter.node == neighbour.node && voter.kind == label.kind;
      });
      if (listed == found.end()) {
        found.push_back({label.side, neighbour.node, label.kind, neighbour.similarity});
      } else {
        listed->similarity = std::max(listed->similarity, neighbour.similarity);
      }
    }
  }

  HeadOptions options_;
  std::vector<std::string> without_;

  SideEvidence evidence_;
  std::vector<Similarity> by_links_;
  std::optional<Channels> channels_;
  std::optional<Ranker> ranker_;
  TrackRecord record_;
};

}  // namespace
}  // namespace fusion

std::unique_ptr<Model> make_fusion() {
  return std::make_unique<fusion::Fusion>();
}

}  // namespace hgcn
