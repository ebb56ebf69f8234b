#include "models/fusion/ranker.hpp"

#include <algorithm>
#include <cmath>

#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include "hgcn/core/parallel.hpp"
#include "models/fusion/episodes.hpp"
#include "models/fusion/head.hpp"

namespace hgcn::fusion {
namespace {

const std::string kKnownPrefix = "head.known.";

std::string new_prefix(Side side) {
  return side == Side::Rows ? "head.new_row." : "head.new_column.";
}

/// A node without links may be new, or merely obscure. The head for known nodes has met the obscure
/// kind, so it keeps a say; an equal one where dates have shown it many, or where no side data
/// could tell the two apart.
BySide<float> trust_in_new_heads(const Plan& plan) {
  constexpr float kEqual = 0.5F;
  constexpr float kMostly = 0.9F;
  BySide<float> trust;
  for (const Side side : kSides) {
    trust[side] = plan.describes(side) && !plan.dates ? kMostly : kEqual;
  }
  return trust;
}

/// [pairs]: 1 where the end on `side` has no link.
at::Tensor unlinked(const at::Tensor& channels, Side side) {
  return channels.select(1, static_cast<int>(side));
}

Examples play(const Study& study, const SideEvidence& evidence, const Episode& episode,
              Random random, const Context& context) {
  const Study visible = study.without_links(episode.hidden);
  const Channels channels(visible, evidence, link_similarities(visible, evidence.plan, context));
  const Sample sample = draw_sample(study, visible, episode, random);
  const std::int64_t size = std::ssize(sample.pairs);
  Examples examples{.channels = at::empty({size, channels.count()}, at::kFloat),
                    .labels = at::zeros({size}, at::kFloat),
                    .offsets = to_tensor(sample.offsets)};
  channels.in_pieces(sample.pairs, [&](const at::Tensor& positions, const at::Tensor& piece) {
    context.check_cancelled();
    examples.channels.index_copy_(0, positions, piece);
  });
  examples.labels.slice(0, 0, sample.links).fill_(1);
  return examples;
}

Examples gather_examples(const Study& study, const SideEvidence& evidence,
                         std::optional<Side> new_side, const FitContext& context) {
  const Random random = context.random.split("episodes");
  const std::vector<Episode> episodes = new_side
                                            ? node_episodes(study, *new_side, random)
                                            : link_episodes(study, evidence.plan.dates, random);
  std::vector<Examples> played(episodes.size());
  Progress progress(context.run, "hiding links", std::ssize(episodes));
  parallel_for(std::ssize(episodes), [&](std::int64_t i) {
    played[i] = play(study, evidence, episodes[i], context.random.split(i), context.run);
    progress.advance();
  });
  const auto join = [&](at::Tensor Examples::* part) {
    std::vector<at::Tensor> parts(played.size());
    std::ranges::transform(played, parts.begin(), part);
    return at::cat(parts).to(context.device);
  };
  return {join(&Examples::channels), join(&Examples::labels), join(&Examples::offsets)};
}

Examples with_unlinked_end(const Examples& examples, Side side) {
  const at::Tensor kept = unlinked(examples.channels, side).nonzero().squeeze(1);
  return {examples.channels.index_select(0, kept), examples.labels.index_select(0, kept),
          examples.offsets.index_select(0, kept)};
}

/// With few links and many channels a head would learn the links by heart, so it trains for less
/// time and under more decay.
TrainingOptions training_for(const HeadOptions& options, double links, double channels) {
  constexpr double kLinksPerStep = 4;
  constexpr double kFewestSteps = 200;
  constexpr double kMostSteps = 1000;
  constexpr double kAmpleLinksPerChannel = 30;
  const double steps = std::clamp(links / kLinksPerStep, kFewestSteps, kMostSteps);
  const double shortage = std::max(1.0, kAmpleLinksPerChannel * channels / links);
  return {.epochs = options.epochs > 0 ? options.epochs : static_cast<int>(steps),
          .learning_rate = options.learning_rate,
          .l2 = options.l2 * std::sqrt(shortage)};
}

std::shared_ptr<Head> make_head(std::int64_t channels, const HeadOptions& options, Random random,
                                at::Device device) {
  auto head = std::make_shared<Head>(channels, options, random.split("weights"));
  head->to(device);
  return head;
}

}  // namespace

Ranker::Ranker(const Study& study, const SideEvidence& evidence, const HeadOptions& options,
               const FitContext& context)
    : device_(context.device), trust_(trust_in_new_heads(evidence.plan)) {
  const Examples of_links = gather_examples(study, evidence, std::nullopt, context);
  const BySide<Examples> of_nodes = {gather_examples(study, evidence, Side::Rows, context),
                                     gather_examples(study, evidence, Side::Columns, context)};
  const std::int64_t channels = of_links.channels.size(1);
  const TrainingOptions training = training_for(options, study.links().size(), channels);
  // There are far fewer nodes than links to learn from.
  const TrainingOptions brief{(training.epochs + 1) / 2, training.learning_rate, 2 * training.l2};

  // A step is too small to share between threads, so the heads train side by side.
  constexpr std::int64_t kHeads = 3;
  Progress progress(context.run, "training", kHeads);
  parallel_for(kHeads, [&](std::int64_t number) {
    const FitContext own{context.run, context.random.split("head").split(number), device_};
    const std::shared_ptr<Head> head = make_head(channels, options, own.random, device_);
    if (number == 0) {
      curves_ = head->learn(of_links, options, training, own);
      known_ = head;
    } else {
      const Side side = kSides[number - 1];
      head->learn(of_nodes[side], options, brief, own);
      head->calibrate(with_unlinked_end(of_links, side));
      new_[side] = head;
    }
    progress.advance();
  });
}

Ranker::Ranker(const State& state, const Plan& plan, std::int64_t channels,
               const HeadOptions& options, at::Device device)
    : device_(device), trust_(trust_in_new_heads(plan)) {
  const auto load = [&](const std::string& prefix) {
    std::shared_ptr<Head> head = make_head(channels, options, Random(), device);
    for (const auto& [name, tensor] : head->tensors()) {
      tensor.copy_(expect(state, prefix + name, tensor.sizes()));
    }
    return head;
  };
  known_ = load(kKnownPrefix);
  for (const Side side : kSides) {
    new_[side] = load(new_prefix(side));
  }
}

void Ranker::save(State& state) const {
  const auto save_head = [&](const Head& head, const std::string& prefix) {
    for (const auto& [name, tensor] : head.tensors()) {
      state[prefix + name] = tensor;
    }
  };
  save_head(*known_, kKnownPrefix);
  for (const Side side : kSides) {
    save_head(*new_[side], new_prefix(side));
  }
}

at::Tensor Ranker::score_piece(const at::Tensor& channels, const at::Tensor& keep) const {
  const at::Tensor known = known_->score(channels, keep);
  at::Tensor scores = known;
  for (const Side side : kSides) {
    if (const at::Tensor pairs = unlinked(channels, side).nonzero().squeeze(1); pairs.numel() > 0) {
      const at::Tensor own = channels.index_select(0, pairs);
      const at::Tensor heads_to_share = unlinked(own, other(side)).add(1).to(device_);
      const at::Tensor places = pairs.to(device_);
      const at::Tensor change = new_[side]->score(own, keep).sub_(known.index_select(1, places));
      scores = scores.index_add(1, places, change.div_(heads_to_share), trust_[side]);
    }
  }
  return scores;
}

at::Tensor Ranker::score_block(const Channels& channels, std::span<const Index> rows,
                               std::span<const Index> columns, bool each_member) const {
  const Side side = rows.size() <= columns.size() ? Side::Rows : Side::Columns;
  const std::span<const Index> anchors = side == Side::Rows ? rows : columns;
  const std::span<const Index> partners = side == Side::Rows ? columns : rows;
  const std::int64_t width = std::ssize(partners);
  const at::Tensor scores =
      at::empty({each_member ? known_->members() : 1, std::ssize(anchors), width}, floats());
  const at::Tensor cells = scores.flatten(1);
  channels.prepare(side);
  parallel_blocks(cells.size(1), Channels::kPiece, [&](std::int64_t begin, std::int64_t end) {
    std::vector<Pair> pairs(end - begin);
    for (std::int64_t cell = begin; cell < end; ++cell) {
      pairs[cell - begin] = pair_of(side, anchors[cell / width], partners[cell % width]);
    }
    const at::Tensor members = score_piece(channels.of(pairs, side));
    cells.slice(1, begin, end).copy_(each_member ? members : members.mean(0, true));
  });
  return side == Side::Rows ? scores : scores.transpose(1, 2).contiguous();
}

at::Tensor Ranker::score(const Channels& channels, std::span<const Index> rows,
                         std::span<const Index> columns) const {
  return score_block(channels, rows, columns, false).squeeze(0);
}

at::Tensor Ranker::score_members(const Channels& channels, std::span<const Index> rows,
                                 std::span<const Index> columns) const {
  return score_block(channels, rows, columns, true);
}

at::Tensor Ranker::score_pairs(const Channels& channels, std::span<const Pair> pairs) const {
  at::Tensor scores = at::empty({std::ssize(pairs)}, floats());
  channels.in_pieces(pairs, [&](const at::Tensor& positions, const at::Tensor& piece) {
    scores.index_copy_(0, positions.to(device_), score_piece(piece).mean(0));
  });
  return scores;
}

Attribution Ranker::attribute(const Channels& channels, std::span<const Pair> pairs) const {
  Attribution attribution;
  std::vector<at::Tensor> keeps;
  for (const std::string& kind : channels.kinds()) {
    if (std::ranges::find(attribution.kinds, kind) == attribution.kinds.end()) {
      std::vector<float> keep(channels.count());
      std::ranges::transform(channels.kinds(), keep.begin(),
                             [&](const std::string& own) { return own == kind ? 0.0F : 1.0F; });
      attribution.kinds.push_back(kind);
      keeps.push_back(to_tensor(keep).to(device_));
    }
  }
  attribution.effects = at::empty({std::ssize(pairs), std::ssize(keeps)}, floats());
  channels.in_pieces(pairs, [&](const at::Tensor& positions, const at::Tensor& piece) {
    const at::Tensor whole = score_piece(piece);
    for (std::int64_t kind = 0; kind < std::ssize(keeps); ++kind) {
      attribution.effects.select(1, kind).index_copy_(
          0, positions.to(device_), whole.sub(score_piece(piece, keeps[kind])).mean(0));
    }
  });
  return attribution;
}

}  // namespace hgcn::fusion
