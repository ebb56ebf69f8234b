// Skip-gram with negative sampling on streamed walks. Lock-free threads would race, so training
// goes in rounds instead. A round is cut into shards of a few walks, which train side by side on
// private copies of the rows that they have in common; the copies are then merged in shard order.
// The cut depends on the graph and the options alone, so the result is the same on any number of
// threads.
#include "ops/skipgram.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include <hwy/aligned_allocator.h>

#include "core/memory_hints.hpp"
#include "hgcn/core/memory.hpp"
#include "hgcn/core/parallel.hpp"
#include "hgcn/ops/alias_table.hpp"
#include "hgcn/ops/skipgram_kernel.hpp"
#include "hgcn/ops/walks.hpp"
#include "ops/skipgram_round.hpp"

namespace hgcn {
namespace {

// word2vec's schedule and noise distribution.
constexpr double kFirstRate = 0.025;
constexpr double kLastRate = 0.0001;
constexpr double kNoiseExponent = 0.75;

// Walk positions in a shard.
constexpr int kShardSteps = 160;
// A shard draws a pool of noise nodes, and its windows draw from the pool, each node about this
// often. That keeps the noise distribution, and saves fetching most rows from memory.
constexpr int kPoolReuse = 10;
// The pairs of a window share their negatives, which is fast but makes the steps noisier. A small
// graph has too few steps to average that out, so there fewer pairs share them.
constexpr int kNodesPerSharer = 256;
// A round visits no more than one node in this many, so that shards seldom have a row in common.
constexpr int kNodesPerStep = 6;
// Shards that have a row in common, such as a hub's, all correct the same error, so the sum of
// their changes would overshoot. It is scaled down to this many shards' worth.
constexpr float kMostChanges = 2;

constexpr int kRoundsPlannedAtOnce = 32;
constexpr int kStepsCountedAtOnce = 1 << 20;
constexpr int kRowsMergedAtOnce = 64;
constexpr int kCentresPerCancelCheck = 64;
// How many rows ahead of their use the rows are requested from memory.
constexpr std::size_t kLookAhead = 8;

// The model has two rows for each node: its embedding, and its weights as a context.
Round::Row input_row(Index node) {
  return 2 * static_cast<Round::Row>(node);
}
Round::Row output_row(Index node) {
  return input_row(node) + 1;
}

template <class Item>
std::span<Item> part(std::span<Item> items, std::size_t first, std::size_t most) {
  return items.subspan(first, std::min(most, items.size() - first));
}

// What follows from the options and the number of nodes.
struct Sizes {
  Sizes(const Node2vecOptions& options, Index nodes, std::size_t starts)
      : width(hwy::RoundUpTo(options.dimensions, kSkipgramWidthStep)),
        sharers(1 + starts / kNodesPerSharer),
        model_rows(input_row(nodes)) {
    const std::size_t shard_walks = std::max(1, kShardSteps / options.length);
    shard_steps = shard_walks * options.length;
    pool = hwy::DivCeil(shard_steps * options.negatives, kPoolReuse);
    shard_uses = pool + 2 * shard_steps;
    const std::size_t shards =
        std::bit_floor(std::max<std::size_t>(1, starts / kNodesPerStep / shard_steps));
    round_walks = shards * shard_walks;
    all_rows = model_rows + (shards == 1 ? 0 : shards * shard_uses);
  }

  std::size_t width;
  std::size_t sharers;
  Round::Row model_rows;
  std::size_t shard_steps;
  std::size_t pool;
  // A shard uses its pool, then the input and output rows of each step.
  std::size_t shard_uses;
  std::size_t round_walks;
  std::size_t all_rows;
};

class Trainer {
 public:
  Trainer(const Adjacency& graph, std::vector<Index> starts, const Sizes& sizes,
          const Node2vecOptions& options, const Context& context)
      : options_(options),
        context_(context),
        sizes_(sizes),
        random_(Random(context.seed).split("node2vec")),
        starts_(std::move(starts)),
        walker_(graph, options.p, options.q),
        noise_(noise_weights(graph.rows())) {
    weights_.reserve(sizes.all_rows * sizes.width);
    prefer_huge_pages(weights_.data(), weights_.capacity() * sizeof(float));
    weights_.resize(sizes.all_rows * sizes.width);
    Random random = random_.split("weights");
    for (const Index node : starts_) {
      std::generate_n(row(input_row(node)), options.dimensions,
                      [&] { return (2 * random.uniform() - 1) / options.dimensions; });
    }
  }

  // A sweep takes one walk from each node. Later passes repeat the walks of the first.
  void run() {
    const std::int64_t sweeps = std::int64_t{options_.passes} * options_.walks;
    const std::int64_t total = sweeps * std::ssize(starts_);
    Progress progress(context_, "node2vec", total);
    std::int64_t done = 0;
    for (std::int64_t sweep = 0; sweep < sweeps; ++sweep) {
      random_.split("order").split(sweep).shuffle(starts_);
      for (std::size_t first = 0; first < starts_.size();) {
        for (const Round& round : plan_rounds(sweep, first)) {
          const double share = static_cast<double>(done) / total;
          train(round, std::lerp(kFirstRate, kLastRate, share), random_.split(done));
          const std::size_t walks = std::min(sizes_.round_walks, starts_.size() - first);
          first += walks;
          done += walks;
          progress.advance(walks);
        }
      }
    }
  }

  void copy_embeddings(std::span<float> embeddings) {
    for (const Index node : starts_) {
      std::copy_n(row(input_row(node)), options_.dimensions,
                  &embeddings[std::int64_t{node} * options_.dimensions]);
    }
  }

 private:
  float* row(Round::Row number) { return &weights_[number * sizes_.width]; }

  std::vector<Index> walks(std::int64_t sweep, std::span<const Index> starts) const {
    const Random random = random_.split("walks").split(sweep % options_.walks);
    return walker_.walks(starts, options_.length, random, context_);
  }

  // Each node's frequency is estimated from the first sweep.
  std::vector<double> noise_weights(Index nodes) const {
    std::vector<double> weights(nodes);
    const std::size_t batch = kStepsCountedAtOnce / options_.length;
    for (std::size_t first = 0; first < starts_.size(); first += batch) {
      for (const Index node : walks(0, part(std::span(starts_), first, batch))) {
        ++weights[node];
      }
    }
    for (double& weight : weights) {
      weight = std::pow(weight, kNoiseExponent);
    }
    return weights;
  }

  // The next few rounds of a sweep, from its `first` start onwards.
  std::vector<Round> plan_rounds(std::int64_t sweep, std::size_t first) const {
    const auto starts = part(std::span(starts_), first, kRoundsPlannedAtOnce * sizes_.round_walks);
    std::vector<Round> rounds(hwy::DivCeil(starts.size(), sizes_.round_walks));
    parallel_for(std::ssize(rounds), [&](std::int64_t round) {
      const auto own = part(starts, round * sizes_.round_walks, sizes_.round_walks);
      const Random random = random_.split("noise").split(sweep).split(own.front());
      rounds[round] = plan_round(walks(sweep, own), random);
    });
    return rounds;
  }

  Round plan_round(std::span<const Index> steps, Random random) const {
    std::vector<Round::Row> rows;
    rows.reserve(hwy::DivCeil(steps.size(), sizes_.shard_steps) * sizes_.shard_uses);
    for (std::size_t first = 0; first < steps.size(); first += sizes_.shard_steps) {
      std::generate_n(std::back_inserter(rows), sizes_.pool,
                      [&] { return output_row(noise_.draw(random)); });
      for (const Index node : part(steps, first, sizes_.shard_steps)) {
        rows.push_back(input_row(node));
        rows.push_back(output_row(node));
      }
    }
    return {rows, sizes_.shard_uses, sizes_.model_rows};
  }

  void train(const Round& round, float rate, const Random& random) {
    parallel_blocks(
        std::ssize(round.uses), sizes_.shard_uses, [&](std::int64_t begin, std::int64_t end) {
          train_shard(std::span(round.uses).subspan(begin, end - begin), rate, random.split(begin));
        });
    parallel_blocks(std::ssize(round.shared), kRowsMergedAtOnce,
                    [&](std::int64_t begin, std::int64_t end) {
                      merge(std::span(round.shared).subspan(begin, end - begin));
                    });
  }

  // Rows are fetched just before they are needed, so that waiting for memory overlaps with work.
  void fetch(std::span<const Round::Use> uses, std::size_t& fetched, std::size_t needed) {
    for (; fetched < needed; ++fetched) {
      if (fetched + kLookAhead < uses.size()) {
        const Round::Use ahead = uses[fetched + kLookAhead];
        prefetch_to_write(row(ahead.place), sizes_.width);
        if (ahead.source != ahead.place) {
          prefetch_to_read(row(ahead.source), sizes_.width);
        }
      }
      if (const auto [source, place] = uses[fetched]; source != place) {
        std::copy_n(row(source), sizes_.width, row(place));
      }
    }
  }

  void train_shard(std::span<const Round::Use> uses, float rate, Random random) {
    const auto pool = uses.first(sizes_.pool);
    const auto steps = uses.subspan(sizes_.pool);
    std::size_t fetched = 0;
    float* inputs[kSkipgramMaxInputs];
    std::vector<float*> outputs(1 + options_.negatives);
    for (int centre = 0; 2 * centre < std::ssize(steps); ++centre) {
      if (centre % kCentresPerCancelCheck == 0) {
        context_.check_cancelled();
      }
      fetch(uses, fetched, std::min(uses.size(), pool.size() + 2 * (centre + options_.window + 1)));

      // As in word2vec, each window's reach is drawn from 1 to `window`, which favours near nodes.
      const int reach = 1 + random.below(options_.window);
      const int before = centre % options_.length;
      const int first = centre - std::min(reach, before);
      const int size = centre + std::min(reach, options_.length - 1 - before) - first;
      for (int i = 0; i < size; ++i) {
        inputs[i] = row(steps[2 * (first + i + (first + i >= centre))].place);
      }
      outputs[0] = row(steps[2 * centre + 1].place);
      for (int i = 0; i < size; i += sizes_.sharers) {
        std::generate(outputs.begin() + 1, outputs.end(),
                      [&] { return row(pool[random.below(std::ssize(pool))].place); });
        skipgram_step(part(std::span(inputs, size), i, sizes_.sharers), outputs, sizes_.width,
                      rate);
      }
    }
  }

  void merge(std::span<const Round::Shared> rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      prefetch_to_write(row(rows[std::min(i + kLookAhead, rows.size() - 1)].row), sizes_.width);
      const auto [number, first_copy, copies] = rows[i];
      merge_copies(row(number), row(first_copy), copies, sizes_.width,
                   std::min(1.0F, kMostChanges / copies));
    }
  }

  const Node2vecOptions& options_;
  const Context& context_;
  Sizes sizes_;
  Random random_;
  std::vector<Index> starts_;
  Walker walker_;
  AliasTable noise_;
  // The model's rows, then the copies.
  hwy::AlignedVector<float> weights_;
};

}  // namespace

std::vector<float> train_skipgram(const Adjacency& graph, const Node2vecOptions& options,
                                  const Context& context) {
  std::vector<Index> starts;
  for (Index node = 0; node < graph.rows(); ++node) {
    if (graph.degree(node) > 0) {
      starts.push_back(node);
    }
  }
  const Sizes sizes(options, graph.rows(), starts.size());
  require_memory(1.0 * (sizes.all_rows + graph.rows()) * sizes.width * sizeof(float), "node2vec",
                 "use fewer dimensions");

  std::vector<float> embeddings(std::int64_t{graph.rows()} * options.dimensions);
  if (!starts.empty()) {
    Trainer trainer(graph, std::move(starts), sizes, options, context);
    trainer.run();
    trainer.copy_embeddings(embeddings);
  }
  return embeddings;
}

}  // namespace hgcn
