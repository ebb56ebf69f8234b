#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "eval/outcome.hpp"
#include "eval/test_negatives.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/models/model.hpp"

namespace hgcn {
namespace {

/// Pairs behind each score distribution.
constexpr std::int64_t kDistributionSample = 2000;

/// A fitted model's scores on the pairs that a fold ranks, a block of query nodes at a time.
class FoldScores {
 public:
  FoldScores(const Model& model, const std::string& label, const RankedPairs& ranked)
      : model_(model),
        label_(label),
        ranked_(ranked),
        width_(model.study().nodes(other(ranked.side)).size()),
        block_nodes_(nodes_per_block(width_)) {
    if (blocks() == 1) {
      whole_ = score(ranked.nodes);
    }
  }

  std::int64_t blocks() const {
    return (std::ssize(ranked_.nodes) + block_nodes_ - 1) / block_nodes_;
  }

  /// Calls `visit(node, scores)` for each node of a block.
  template <class Visit>
  void visit_block(std::int64_t block, const Visit& visit) const {
    const auto rest = std::span(ranked_.nodes).subspan(block * block_nodes_);
    const auto nodes = rest.first(std::min(block_nodes_, std::ssize(rest)));
    const at::Tensor scores = whole_.defined() ? whole_ : score(nodes);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      visit(nodes[i], std::span(scores.const_data_ptr<float>() + i * width_, width_));
    }
  }

  /// Read from the block, if one holds all: a list's scores may differ from a block's by rounding,
  /// which would break ties.
  std::vector<float> of(std::span<const Pair> pairs) const {
    std::vector<float> scores;
    for (const Pair pair : pairs) {
      const Index node = end_of(pair, ranked_.side);
      const auto found = std::ranges::lower_bound(ranked_.nodes, node);
      if (!whole_.defined() || found == ranked_.nodes.end() || *found != node) {
        return to_floats(checked(model_.score_pairs(to_tensor(pairs))));
      }
      scores.push_back(whole_.const_data_ptr<float>()[(found - ranked_.nodes.begin()) * width_ +
                                                      end_of(pair, other(ranked_.side))]);
    }
    return scores;
  }

 private:
  at::Tensor score(std::span<const Index> nodes) const {
    return checked(model_.score_nodes(ranked_.side, to_tensor(nodes)));
  }

  at::Tensor checked(const at::Tensor& scores) const {
    at::Tensor result = scores.detach().to(at::kCPU, at::kFloat).contiguous();
    const std::span values(result.const_data_ptr<float>(), result.numel());
    if (std::ranges::count_if(values, [](float value) { return !std::isfinite(value); }) > 0) {
      throw Error(fmt::format("{} gave a score that is not a finite number", label_));
    }
    return result;
  }

  const Model& model_;
  const std::string& label_;
  const RankedPairs& ranked_;
  std::int64_t width_;
  std::int64_t block_nodes_;
  at::Tensor whole_;
};

/// Links on their way through the negatives.
class Entrants {
 public:
  explicit Entrants(std::vector<float> scores) : scores_(std::move(scores)), ranking_(scores_) {}

  void meet(std::span<const float> sorted) { ranking_.add_negatives(sorted); }

  /// The links keep their order, which is the same for every model.
  Contest contest() const {
    Contest contest{.negatives = ranking_.negatives()};
    for (const float score : scores_) {
      contest.links.push_back(ranking_.placement(score));
    }
    return contest;
  }

 private:
  std::vector<float> scores_;
  Ranking ranking_;
};

Contest contest_of(std::vector<float> links, std::span<float> negatives) {
  Entrants entrants(std::move(links));
  sort_scores(negatives);
  entrants.meet(negatives);
  return entrants.contest();
}

class FoldRanker {
 public:
  FoldRanker(const Study& study, const Model& model, const Job& job)
      : study_(study),
        model_(model),
        fold_(*job.fold),
        protocol_(*job.protocol),
        ranked_(ranked_pairs(study, fold_, protocol_.queries.side)),
        scores_(model, job.model.label(), ranked_),
        tests_(study.with_links(fold_.test)) {}

  Outcome run(std::span<const Pair> farthest, const Context& context) {
    rank_against_all(context);
    const std::vector<Pair> matched =
        draw_degree_matched(study_, ranked_, sample_size(fold_, protocol_), stream("matched"));
    keep("degree_matched_", against_sample(fold_.test, matched));
    if (protocol_.negatives == TestNegatives::Uniform) {
      make_main(draw_uniform(study_, ranked_, sample_size(fold_, protocol_), stream("uniform")));
    } else if (protocol_.negatives == TestNegatives::DegreeMatched) {
      make_main(matched);
    } else if (protocol_.negatives == TestNegatives::Farthest) {
      make_main(farthest);
    }
    if (described()) {
      describe_fit();
    }
    return std::move(outcome_);
  }

 private:
  /// The fits of leave-one-out are nearly the same, so the first stands for all.
  bool described() const { return protocol_.pooled_links == 0 || fold_.number == 1; }

  /// The same for every model, and for all the fits that leave-one-out pools.
  Random stream(std::string_view purpose) const {
    return Random(protocol_.seed)
        .split(purpose)
        .split(fold_.repeat)
        .split(protocol_.pooled_links > 0 ? 0 : fold_.number);
  }

  Index training_degree(Side side, Index node) const {
    return model_.study().partners(side).degree(node);
  }

  void keep(const std::string& prefix, Contest contest) {
    if (!contest.links.empty() && contest.negatives > 0) {
      outcome_.contests[prefix] = std::move(contest);
    }
  }

  std::vector<Pair> warm_links() const {
    std::vector<Pair> links = fold_.test;
    std::erase_if(links, [&](Pair link) {
      return training_degree(Side::Rows, link.row) == 0 ||
             training_degree(Side::Columns, link.column) == 0;
    });
    return links;
  }

  void rank_against_all(const Context& context) {
    Entrants test(scores_.of(fold_.test));
    Entrants warm(scores_.of(warm_links()));
    Entrants validation(scores_.of(fold_.validation));
    for (std::int64_t block = 0; block < scores_.blocks(); ++block) {
      context.check_cancelled();
      scores_.visit_block(block, [&](Index node, auto scores) { take_node(node, scores); });
      for (std::vector<float>* negatives : {&warm_negatives_, &cold_negatives_}) {
        sort_scores(*negatives);
        test.meet(*negatives);
        validation.meet(*negatives);
      }
      warm.meet(warm_negatives_);
      warm_negatives_.clear();
      cold_negatives_.clear();
    }
    keep("", test.contest());
    keep("warm_", warm.contest());
    keep("validation_", validation.contest());
    const Contest& main = outcome_.contests.at("");
    outcome_.constant = std::ranges::all_of(
        main.links, [&](const Placement& link) { return link.tied == main.negatives; });
  }

  /// Sets the node's unknown pairs aside for the block, and ranks its own test links among them.
  void take_node(Index node, std::span<const float> scores) {
    const Side side = ranked_.side;
    const auto linked = study_.partners(side)[node];
    const Adjacency& partners_links = model_.study().partners(other(side));
    const bool warm_node = training_degree(side, node) > 0;
    const auto warm_before = std::ssize(warm_negatives_);
    const auto cold_before = std::ssize(cold_negatives_);
    auto next_linked = linked.begin();
    for (Index partner = 0; partner < std::ssize(scores); ++partner) {
      if (next_linked != linked.end() && *next_linked == partner) {
        ++next_linked;
      } else {
        const bool warm = warm_node && partners_links.degree(partner) > 0;
        (warm ? warm_negatives_ : cold_negatives_).push_back(scores[partner]);
      }
    }
    if (tests_.partners(side).degree(node) > 0 && linked.size() < scores.size()) {
      std::vector<float> negatives(warm_negatives_.begin() + warm_before, warm_negatives_.end());
      negatives.insert(negatives.end(), cold_negatives_.begin() + cold_before,
                       cold_negatives_.end());
      rank_within_node(node, scores, negatives);
    }
  }

  void rank_within_node(Index node, std::span<const float> scores, std::span<float> negatives) {
    NodeContest result{.node = node};
    std::vector<float> links;
    for (const Index partner : tests_.partners(ranked_.side)[node]) {
      const Pair link = pair_of(ranked_.side, node, partner);
      links.push_back(scores[partner]);
      result.degrees.push_back(
          {training_degree(Side::Rows, link.row), training_degree(Side::Columns, link.column)});
    }
    result.contest = contest_of(std::move(links), negatives);
    outcome_.nodes.push_back(std::move(result));
  }

  Contest against_sample(std::span<const Pair> links, std::span<const Pair> sample) const {
    const std::vector<float> link_scores = scores_.of(links);
    std::vector<float> negatives = scores_.of(sample);
    Contest contest = contest_of(link_scores, negatives);
    if (const std::optional<float> threshold = model_.threshold()) {
      const auto called = [&](const std::vector<float>& scores) -> double {
        return std::ranges::count_if(scores, [&](float score) { return score > *threshold; });
      };
      contest.correct = {called(link_scores), negatives.size() - called(negatives)};
    }
    return contest;
  }

  /// Puts the figures against a sample first, and keeps those against all pairs beside them.
  void make_main(std::span<const Pair> sample) {
    if (sample.empty()) {
      throw InputError(
          "no such test negative exists, because all pairs of linked nodes are links; set "
          "evaluation.negatives to all");
    }
    keep("all_", outcome_.contests.at(""));
    keep("", against_sample(fold_.test, sample));
    keep("validation_", against_sample(fold_.validation, sample));
    if (described()) {
      outcome_.curves["scores/test negatives"] = quantiles(scores_.of(sample));
    }
  }

  void describe_fit() {
    const std::vector<Pair>& training = model_.study().links();
    std::vector<Pair> spread;
    const std::int64_t count = std::min(kDistributionSample, std::ssize(training));
    for (std::int64_t i = 0; i < count; ++i) {
      spread.push_back(training[i * training.size() / count]);
    }
    outcome_.curves["scores/training links"] = quantiles(scores_.of(spread));
    outcome_.curves[kTestScores] = quantiles(scores_.of(fold_.test));
    outcome_.curves["scores/unknown pairs"] = quantiles(
        scores_.of(draw_uniform(study_, ranked_, kDistributionSample, stream("distribution"))));
    for (const auto& [name, values] : model_.curves()) {
      outcome_.curves["training/" + name].assign(values.begin(), values.end());
    }
  }

  const Study& study_;
  const Model& model_;
  const Fold& fold_;
  const Protocol& protocol_;
  RankedPairs ranked_;
  FoldScores scores_;
  Study tests_;
  std::vector<float> warm_negatives_;
  std::vector<float> cold_negatives_;
  Outcome outcome_;
};

}  // namespace

std::int64_t sample_size(const Fold& fold, const Protocol& protocol) {
  const auto links = protocol.pooled_links > 0 ? protocol.pooled_links : std::ssize(fold.test);
  return std::max<std::int64_t>(1, std::llround(protocol.ratio * links));
}

Outcome rank_fold(const Study& study, const Model& model, const Job& job,
                  std::span<const Pair> farthest, const Context& context) {
  return FoldRanker(study, model, job).run(farthest, context);
}

}  // namespace hgcn
