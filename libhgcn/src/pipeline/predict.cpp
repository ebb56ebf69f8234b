#include "hgcn/pipeline/predict.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/memory.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/data/new_node.hpp"
#include "hgcn/io/cells.hpp"
#include "hgcn/ops/device.hpp"
#include "pipeline/listed_pairs.hpp"

namespace hgcn {
namespace {

using Sink = std::function<void(const Frame&)>;

/// With more query nodes than this, sentences about each would bury the other notes.
constexpr std::size_t kMostDescribed = 10;

void check_top(int top) {
  if (top < 0) {
    throw InputError(fmt::format("expected --top to be 0, for all rows, or more; got {}", top));
  }
}

void check(const PredictRequest& request) {
  const std::array modes = {!request.nodes.empty(), request.pairs.given(), request.all,
                            !request.new_type.empty()};
  if (std::ranges::count(modes, true) != 1) {
    throw InputError("say what to rank with exactly one of --for, --pairs, --all and --new");
  }
  if (request.new_type.empty() && !request.new_node.keys().empty()) {
    throw InputError(fmt::format("--{} describes a new node; add --new and its type",
                                 request.new_node.keys().front()));
  }
  if (request.pairs.given() && request.top) {
    throw InputError("--pairs scores every row of its file, so it takes no --top");
  }
  check_top(request.top.value_or(0));
}

std::string precision_note(const Precision& found, const std::string& type) {
  std::string peers = "that were treated as new, with all their side data";
  if (found.max_links > 0) {
    peers =
        fmt::format("with {}{} known links",
                    found.min_links < found.max_links ? with_commas(found.min_links) + " to " : "",
                    with_commas(found.max_links));
  }
  return fmt::format(
      "In a trial inside training, {:.1f} of the top {} ({:.0f}%) were held-out links, on average "
      "over {} {} nodes {}. That is a lower bound, because unknown pairs count as misses.",
      found.precision * found.k, found.k, 100 * found.precision, with_commas(found.nodes), type,
      peers);
}

/// One request, from its files and names to its blocks and notes.
class Predictor {
 public:
  Predictor(const TrainedModel& trained, const PredictRequest& request, const Context& context)
      : model_(*trained.model),
        request_(request),
        place_{".", request.frames, context},
        lookup_(model_.study()),
        side_(query_side()),
        top_(request.top.value_or(request.all ? 0 : kDefaultTop)),
        study_(request.new_type.empty() ? model_.study() : with_new_node()),
        ranker_(model_, {.side = side_, .known = request.known, .details = !lists_everything()}) {
    if (trained.simulated) {
      notes_.insert(notes_.begin(), kSimulatedNote);
    }
    if (request.validate.given()) {
      read_validation();
    }
  }

  std::vector<std::string> run(const Sink& sink) {
    const bool is_new = !request_.new_type.empty();
    Shortlist shortlist(study_, ranker_.supports(),
                        {.ranges = ranker_.has_ranges() && !is_new,
                         .known = request_.known || request_.pairs.given(),
                         .validation = validation_ ? &*validation_ : nullptr});
    const auto tabulate = [&](std::span<const RankedPair> candidates) -> const Frame& {
      if (validation_) {
        validation_->count(candidates);
      }
      return shortlist.table(candidates);
    };
    if (is_new) {
      const std::vector<RankedPair> best = ranker_.top_of_new(study_, top_);
      describe(study_.nodes(side_).size() - 1, best);
      sink(tabulate(best));
    } else if (request_.pairs.given()) {
      const PairList list = read_pairs();
      const auto placed = place_in_blocks(ranker_, side_, known_pairs(list), place_.context);
      sink(with_unknown_rows(tabulate(placed), list, lookup_));
    } else {
      rank_nodes([&](std::span<const RankedPair> best) { sink(tabulate(best)); });
    }
    if (validation_) {
      notes_.push_back(validation_->summary());
    }
    return notes_;
  }

 private:
  bool lists_everything() const { return request_.all && top_ == 0; }

  Side query_side() const {
    const std::string& type = request_.new_type.empty() ? request_.type : request_.new_type;
    if (!type.empty()) {
      return model_.study().side_data().side_of(type);
    }
    return request_.nodes.empty() ? Side::Rows : lookup_.side_of(request_.nodes);
  }

  Study with_new_node() {
    const Study& study = model_.study();
    DescribedNode described = read_new_node(request_.new_node, study.side_data(), side_, place_);
    if (lookup_.index(side_).find_key(identifier_key(described.node.id))) {
      throw InputError(
          fmt::format("the study already has the {} '{}'; rank it with --for, or give another --id",
                      study.nodes(side_).type, printable(described.node.id)));
    }
    notes_ = std::move(described.notes);
    return study.with_node(side_, described.node);
  }

  /// Throws `InputError` if no row is of use, and otherwise says how many are not.
  void account_for(const PairList& list, const std::string& fate) {
    const auto first = std::ranges::find_if_not(list.rows, &ListedPair::known);
    if (first == list.rows.end()) {
      return;
    }
    const auto unknown = std::ranges::count(list.rows, false, &ListedPair::known);
    const std::string reason = first->pair.row == ListedPair::kUnknown
                                   ? lookup_.index(Side::Rows).why_not(first->row)
                                   : lookup_.index(Side::Columns).why_not(first->column);
    if (unknown == std::ssize(list.rows)) {
      throw InputError(fmt::format("{}:{}: no row names two nodes of the study: {}", list.file,
                                   first->line, reason));
    }
    notes_.push_back(fmt::format(
        "{}: {} of {} rows name a node that is not in the study, and {}. The first is line {}: {}",
        list.file, with_commas(unknown), with_commas(std::ssize(list.rows)), fate, first->line,
        reason));
  }

  void read_validation() {
    const PairList list =
        read_pair_list(request_.validate, study_.side_data(), place_, {.stems = true});
    account_for(list, "are left out");
    validation_.emplace(study_, side_, known_pairs(list));
  }

  PairList read_pairs() {
    PairList list = read_pair_list(request_.pairs, study_.side_data(), place_);
    account_for(list, "have no score");
    return list;
  }

  std::vector<Index> query_nodes() const {
    std::vector<Index> queries(request_.all ? study_.nodes(side_).size() : 0);
    std::iota(queries.begin(), queries.end(), 0);
    for (const std::string& name : request_.nodes) {
      if (const Index node = lookup_.index(side_).require(name);
          std::ranges::find(queries, node) == queries.end()) {
        queries.push_back(node);
      }
    }
    return queries;
  }

  void rank_nodes(const std::function<void(std::span<const RankedPair>)>& emit) {
    const std::vector<Index> queries = query_nodes();
    const bool described = !request_.all && queries.size() <= kMostDescribed;
    const std::size_t step = described ? 1 : ranker_.block_size();
    Progress progress(place_.context, "predict", described ? 0 : std::ssize(queries));
    for (std::size_t first = 0; first < queries.size(); first += step) {
      const auto block = std::span(queries).subspan(first, std::min(step, queries.size() - first));
      const std::vector<RankedPair> best = ranker_.top(block, top_);
      if (described) {
        describe(block.front(), best);
      }
      emit(best);
      progress.advance(std::ssize(block));
    }
  }

  /// What to know about one query node's list.
  void describe(Index query, std::span<const RankedPair> best) {
    const Nodes& nodes = study_.nodes(side_);
    const Index links = study_.partners(side_).degree(query);
    std::string note =
        request_.new_type.empty()
            ? fmt::format("{} has {} known link{}.", node_title(nodes, query),
                          links == 0 ? "no" : with_commas(links), links > 1 ? "s" : "")
            : fmt::format("The new {} is ranked from its side data.", nodes.type);
    const bool unsupported = std::ranges::count(best, 0, &RankedPair::support) == std::ssize(best);
    if (best.empty()) {
      note += " No unknown pair is left; --known ranks the links.";
    } else if (best.size() > 1 && best.front().score == best.back().score) {
      note += " The model scores all these candidates alike, so they are in order of popularity.";
    } else if (unsupported) {
      note += " Nothing but popularity supports these candidates.";
    }
    notes_.push_back(note);
    if (!best.empty() && !request_.known) {
      const auto listed = static_cast<int>(top_ == 0 ? kDefaultTop : best.size());
      if (const auto expected = model_.precision_at(side_, links, listed)) {
        notes_.push_back(precision_note(*expected, nodes.type));
      }
    }
  }

  const Model& model_;
  const PredictRequest& request_;
  InputPlace place_;
  std::vector<std::string> notes_;
  NodeLookup lookup_;
  Side side_;
  int top_;
  /// The model's study, with the new node if there is one.
  Study study_;
  Ranker ranker_;
  std::optional<Validation> validation_;
};

void append(Frame& table, const Frame& block) {
  if (table.columns.empty()) {
    table = block;
    return;
  }
  const auto extend = [](auto& values, const auto& more) {
    if (const std::size_t size = values.size() + more.size(); size > values.capacity()) {
      require_memory(2.0 * static_cast<double>(size * sizeof more.front()),
                     "a further column of the prediction",
                     "set top, or have the command write the table to a file");
    }
    values.insert(values.end(), more.begin(), more.end());
  };
  for (std::size_t column = 0; column < block.columns.size(); ++column) {
    extend(table.columns[column].numbers, block.columns[column].numbers);
    extend(table.columns[column].codes, block.columns[column].codes);
  }
}

}  // namespace

std::vector<std::string> predict_in_blocks(const TrainedModel& trained,
                                           const PredictRequest& request, const Sink& sink,
                                           const Context& context) {
  check(request);
  const ThreadLimit limit(context.threads);
  return Predictor(trained, request, context).run(sink);
}

Prediction predict(const TrainedModel& trained, const PredictRequest& request,
                   const Context& context) {
  Prediction result;
  result.notes = predict_in_blocks(
      trained, request, [&](const Frame& block) { append(result.table, block); }, context);
  return result;
}

Explanation explain(const TrainedModel& trained, const std::string& first,
                    const std::string& second, int top, const Context& context) {
  check_top(top);
  const ThreadLimit limit(context.threads);
  const auto [pair, query] = NodeLookup(trained.model->study()).pair(first, second);
  return explain_pair(trained, pair, query, top);
}

}  // namespace hgcn
