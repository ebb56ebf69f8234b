#include "models/fusion/ranker.hpp"

#include <algorithm>

#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include "hgcn/core/parallel.hpp"
#include "models/fusion/episodes.hpp"
#include "models/fusion/head.hpp"

namespace hgcn::fusion {
namespace {

const std::string kHeadPrefix = "head.";

Examples play(const Study& study, const SideEvidence& evidence, const Episode& episode,
              Random random, const Context& context) {
  const Study visible = study.without_links(episode.hidden);
  const Channels channels(visible, evidence, link_similarities(visible, evidence.plan, context));
  const Sample sample = draw_sample(study, visible, episode, random);
  const std::int64_t size = std::ssize(sample.pairs);
  Examples examples{.channels = at::empty({size, channels.count()}, at::kFloat),
                    .labels = at::zeros({size}, at::kFloat),
                    .offsets = to_tensor(sample.offsets),
                    .new_ends = at::zeros({size, 2}, at::kFloat)};
  channels.in_pieces(sample.pairs, [&](const at::Tensor& positions, const at::Tensor& piece) {
    context.check_cancelled();
    examples.channels.index_copy_(0, positions, piece);
  });
  examples.labels.slice(0, 0, sample.links).fill_(1);
  if (episode.new_side) {
    examples.new_ends.select(1, static_cast<int>(*episode.new_side)).fill_(1);
  }
  return examples;
}

Examples gather_examples(const Study& study, const SideEvidence& evidence,
                         const FitContext& context) {
  const bool by_date = evidence.plan.dates && Timeline(study).usable();
  const std::vector<Episode> episodes =
      training_episodes(study, by_date, context.random.split("episodes"));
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
  return {join(&Examples::channels), join(&Examples::labels), join(&Examples::offsets),
          join(&Examples::new_ends)};
}

}  // namespace

Ranker::Ranker(const Study& study, const SideEvidence& evidence, const HeadOptions& options,
               const FitContext& context)
    : device_(context.device) {
  Examples examples = gather_examples(study, evidence, context);
  head_ = std::make_shared<Head>(examples.channels.size(1), options, context.random.split("head"));
  head_->to(device_);
  curves_ = head_->learn(std::move(examples), options, context);
}

Ranker::Ranker(const State& state, std::int64_t channels, const HeadOptions& options,
               at::Device device)
    : device_(device), head_(std::make_shared<Head>(channels, options, Random())) {
  head_->to(device_);
  for (const auto& [name, tensor] : head_->tensors()) {
    tensor.copy_(expect(state, kHeadPrefix + name, tensor.sizes()));
  }
}

void Ranker::save(State& state) const {
  for (const auto& [name, tensor] : head_->tensors()) {
    state[kHeadPrefix + name] = tensor;
  }
}

at::Tensor Ranker::score_block(const Channels& channels, std::span<const Index> rows,
                               std::span<const Index> columns, bool each_member) const {
  const Side side = rows.size() <= columns.size() ? Side::Rows : Side::Columns;
  const std::span<const Index> anchors = side == Side::Rows ? rows : columns;
  const std::span<const Index> partners = side == Side::Rows ? columns : rows;
  const std::int64_t width = std::ssize(partners);
  const at::Tensor scores =
      at::empty({each_member ? head_->members() : 1, std::ssize(anchors), width}, floats());
  const at::Tensor cells = scores.flatten(1);
  parallel_blocks(cells.size(1), Channels::kPiece, [&](std::int64_t begin, std::int64_t end) {
    std::vector<Pair> pairs(end - begin);
    for (std::int64_t cell = begin; cell < end; ++cell) {
      pairs[cell - begin] = pair_of(side, anchors[cell / width], partners[cell % width]);
    }
    const at::Tensor members = head_->score(channels.of(pairs, side));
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
    scores.index_copy_(0, positions.to(device_), head_->score(piece).mean(0));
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
    const at::Tensor whole = head_->score(piece);
    for (std::int64_t kind = 0; kind < std::ssize(keeps); ++kind) {
      attribution.effects.select(1, kind).index_copy_(
          0, positions.to(device_), whole.sub(head_->score(piece, keeps[kind])).mean(0));
    }
  });
  return attribution;
}

}  // namespace hgcn::fusion
