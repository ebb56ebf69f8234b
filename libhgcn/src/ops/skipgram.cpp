// Skip-gram with negative sampling on streamed walks. Lock-free threads would race, so training
// goes in rounds instead: each shard of a round trains on private copies of the rows that its few
// walks touch, and the copies are then merged in shard order. The shards depend on the graph and
// the options alone, which makes the result the same on any number of threads.
#include "ops/skipgram.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <utility>

#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>

#include "hgcn/core/memory.hpp"
#include "hgcn/core/parallel.hpp"
#include "hgcn/ops/alias_table.hpp"
#include "hgcn/ops/skipgram_kernel.hpp"
#include "hgcn/ops/walks.hpp"
#include "ops/huge_pages.hpp"

namespace hgcn {
namespace {

// word2vec's schedule and noise distribution.
constexpr double kFirstRate = 0.025;
constexpr double kLastRate = 0.0001;
constexpr double kNoiseExponent = 0.75;

// Walk positions in a shard: few enough for its rows to stay in the L2 cache.
constexpr int kShardSteps = 320;
// A shard draws a pool of noise nodes, and its windows draw from the pool, each node about this
// often. That keeps the noise distribution, and saves fetching most rows from memory.
constexpr int kPoolReuse = 10;
// The pairs of a window share their negatives, which is fast but makes the steps noisier. A small
// graph has too few steps to average that out, so there fewer pairs share them.
constexpr int kNodesPerSharer = 256;
// A round visits no more than one node in this many, so that shards seldom share a row.
constexpr int kNodesPerStep = 3;
constexpr int kMostShards = 256;
// Shards that share a row, such as a hub's, all correct the same error, so the sum of their
// changes would overshoot. It is scaled down to this many shards' worth.
constexpr float kMostChanges = 2;
// Rows are dealt to merging threads in runs, so that no two write to one cache line.
constexpr int kRowsPerRun = 64;
constexpr int kCountingSteps = 4096;
constexpr int kStepsPerCancelCheck = 64;
// How many rows ahead of their use the rows are requested from memory.
constexpr std::size_t kLookAhead = 6;
constexpr int kNone = -1;

void prefetch(const float* row, int width) {
  for (int k = 0; k < width; k += kSkipgramWidthStep) {
    hwy::Prefetch(row + k);
  }
}

class Matrix {
 public:
  Matrix(std::int64_t rows, int width) : width_(width) {
    values_.reserve(rows * width);
    prefer_huge_pages(values_.data(), rows * width * sizeof(float));
    values_.resize(rows * width);
  }

  int width() const { return width_; }
  float* operator[](std::int64_t row) { return values_.data() + row * width_; }
  const float* operator[](std::int64_t row) const { return values_.data() + row * width_; }

 private:
  int width_;
  hwy::AlignedVector<float> values_;
};

// The model has two rows for each node: its embedding, and its weights as a context.
std::int64_t input_row(Index node) {
  return 2 * std::int64_t{node};
}
std::int64_t output_row(Index node) {
  return input_row(node) + 1;
}

// The sizes that follow from the options and the number of nodes.
struct Plan {
  Plan(const Node2vecOptions& options, Index nodes, std::int64_t starts)
      : width(hwy::RoundUpTo(options.dimensions, kSkipgramWidthStep)),
        shard_walks(std::max(1, kShardSteps / options.length)),
        shard_steps(shard_walks * options.length),
        pool(hwy::DivCeil(shard_steps * options.negatives, kPoolReuse)),
        sharers(1 + starts / kNodesPerSharer),
        model_rows(input_row(nodes)),
        shard_rows(std::min<std::int64_t>(model_rows, 2 * shard_steps + pool)),
        shards(std::bit_floor(
            std::clamp<std::size_t>(starts / kNodesPerStep / shard_steps, 1, kMostShards))) {}

  int width;
  int shard_walks;
  int shard_steps;
  int pool;
  std::int64_t sharers;
  std::int64_t model_rows;
  int shard_rows;
  int shards;
};

// The walks, which are drawn again whenever they are needed.
class Corpus {
 public:
  Corpus(const Adjacency& graph, const Node2vecOptions& options, Random random)
      : walker_(graph, options.p, options.q), length_(options.length), random_(random) {}

  // Walk `number` of each start, end to end.
  std::vector<Index> walks(int number, std::span<const Index> starts) const {
    return walker_.walks(starts, length_, random_.split(number));
  }

  // Word frequencies are estimated from each node's first walk.
  AliasTable noise(std::span<const Index> starts, const Context& context) const {
    std::vector<std::atomic<std::int64_t>> visits(walker_.graph().rows());
    const int block = hwy::DivCeil(kCountingSteps, length_);
    parallel_blocks(std::ssize(starts), block, [&](std::int64_t begin, std::int64_t end) {
      context.check_cancelled();
      for (const Index node : walks(0, starts.subspan(begin, end - begin))) {
        visits[node].fetch_add(1, std::memory_order_relaxed);
      }
    });
    std::vector<double> weights(visits.size());
    std::ranges::transform(visits, weights.begin(),
                           [](std::int64_t count) { return std::pow(count, kNoiseExponent); });
    return AliasTable(weights);
  }

 private:
  Walker walker_;
  int length_;
  Random random_;
};

// Private copies of some of the model's rows. They are fetched bit by bit in the order of their
// first use, so that waiting for memory overlaps with training.
class alignas(HWY_ALIGNMENT) Shard {
 public:
  Shard(const Matrix& model, float* storage, int capacity)
      : model_(model),
        storage_(storage),
        table_(std::bit_ceil<std::size_t>(kSparseness * capacity)) {}

  void clear() {
    rows_.clear();
    fetched_ = 0;
    std::ranges::fill(table_, kNone);
  }

  // Where the copy of `row` will be.
  float* reserve(std::int64_t row) {
    const std::size_t mask = table_.size() - 1;
    std::size_t cell = (row * kScatter >> 32U) & mask;
    while (table_[cell] != kNone && rows_[table_[cell]] != row) {
      cell = (cell + 1) & mask;
    }
    if (table_[cell] == kNone) {
      table_[cell] = static_cast<int>(rows_.size());
      rows_.push_back(row);
    }
    return copy(table_[cell]);
  }

  // Makes sure that the first `count` reserved rows are there.
  void fetch(std::size_t count) {
    for (; fetched_ < count; ++fetched_) {
      if (const std::size_t ahead = fetched_ + kLookAhead; ahead < rows_.size()) {
        prefetch(model_[rows_[ahead]], model_.width());
        prefetch(copy(ahead), model_.width());
      }
      std::copy_n(model_[rows_[fetched_]], model_.width(), copy(fetched_));
    }
  }

  const std::vector<std::int64_t>& rows() const { return rows_; }
  float* copy(std::size_t slot) const { return storage_ + slot * model_.width(); }

 private:
  static constexpr int kSparseness = 8;
  static constexpr std::uint64_t kScatter = 0x9e3779b97f4a7c15;

  const Matrix& model_;
  float* storage_;
  std::vector<std::int64_t> rows_;
  std::size_t fetched_ = 0;
  // An open-addressed hash table of positions in `rows_`.
  std::vector<int> table_;
};

class Trainer {
 public:
  Trainer(const Adjacency& graph, std::vector<Index> starts, const Plan& plan,
          const Node2vecOptions& options, const Context& context)
      : options_(options),
        context_(context),
        plan_(plan),
        random_(Random(context.seed).split("node2vec")),
        starts_(std::move(starts)),
        corpus_(graph, options, random_.split("walks")),
        noise_(corpus_.noise(starts_, context)),
        model_(plan.model_rows, plan.width),
        copies_(plan.shards * plan.shard_rows, plan.width),
        last_copy_(plan.model_rows, kNone) {
    for (int shard = 0; shard < plan.shards; ++shard) {
      shards_.emplace_back(model_, copies_[shard * plan.shard_rows], plan.shard_rows);
    }
    Random random = random_.split("weights");
    for (const Index node : starts_) {
      std::generate_n(model_[input_row(node)], options.dimensions,
                      [&] { return (2 * random.uniform() - 1) / options.dimensions; });
    }
  }

  void run() {
    const std::int64_t nodes = std::ssize(starts_);
    const std::int64_t sweeps = std::int64_t{options_.passes} * options_.walks;
    const std::int64_t round_walks = plan_.shards * plan_.shard_walks;
    Progress progress(context_, "node2vec", sweeps * nodes);
    for (std::int64_t sweep = 0; sweep < sweeps; ++sweep) {
      Random random = random_.split(sweep);
      random.shuffle(starts_);
      for (std::int64_t first = 0; first < nodes; first += round_walks) {
        const std::int64_t walks = std::min(round_walks, nodes - first);
        parallel_blocks(walks, plan_.shard_walks, [&](std::int64_t begin, std::int64_t end) {
          const double done = static_cast<double>(sweep * nodes + first + begin) / (sweeps * nodes);
          train(shards_[begin / plan_.shard_walks],
                {.starts = std::span(starts_).subspan(first + begin, end - begin),
                 .walk_number = static_cast<int>(sweep % options_.walks),
                 .rate = static_cast<float>(std::lerp(kFirstRate, kLastRate, done)),
                 .random = random.split(first + begin)});
        });
        const auto used = std::span(shards_).first(hwy::DivCeil(walks, plan_.shard_walks));
        const int owners = std::bit_floor(std::min<std::size_t>(thread_count(), used.size()));
        parallel_for(owners, [&](std::int64_t owner) { merge(used, owner, owners); });
        progress.advance(walks);
      }
    }
  }

  void copy_embeddings(std::span<float> embeddings) const {
    for (const Index node : starts_) {
      std::copy_n(model_[input_row(node)], options_.dimensions,
                  &embeddings[std::int64_t{node} * options_.dimensions]);
    }
  }

 private:
  struct Task {
    std::span<const Index> starts;
    int walk_number;
    float rate;
    Random random;
  };

  // The copies of a visited node's rows, and how many of the shard's rows are in use by then.
  struct Visit {
    float* input;
    float* output;
    std::size_t rows_so_far;
  };

  void train(Shard& shard, Task task) const {
    shard.clear();
    std::vector<float*> pool(plan_.pool);
    std::ranges::generate(pool,
                          [&] { return shard.reserve(output_row(noise_.draw(task.random))); });
    std::vector<Visit> visits;
    visits.reserve(plan_.shard_steps);
    for (const Index node : corpus_.walks(task.walk_number, task.starts)) {
      visits.push_back(
          {shard.reserve(input_row(node)), shard.reserve(output_row(node)), shard.rows().size()});
    }
    for (std::size_t first = 0; first < visits.size(); first += options_.length) {
      train_walk(shard, std::span(visits).subspan(first, options_.length), pool, task);
    }
  }

  // As in word2vec, each window's reach is drawn from 1 to `window`, which favours near nodes.
  void train_walk(Shard& shard, std::span<const Visit> walk, std::span<float* const> pool,
                  Task& task) const {
    float* window[kSkipgramMaxInputs];
    std::vector<float*> targets(1 + options_.negatives);
    const std::int64_t last = std::ssize(walk) - 1;
    for (std::int64_t centre = 0; centre <= last; ++centre) {
      if (centre % kStepsPerCancelCheck == 0) {
        context_.check_cancelled();
      }
      shard.fetch(walk[std::min(last, centre + options_.window)].rows_so_far);
      const std::int64_t reach = 1 + task.random.below(options_.window);
      const std::int64_t first = std::max<std::int64_t>(0, centre - reach);
      const std::int64_t size = std::min(last, centre + reach) - first;
      for (std::int64_t i = 0; i < size; ++i) {
        window[i] = walk[first + i + (first + i >= centre)].input;
      }
      targets[0] = walk[centre].output;
      for (std::int64_t i = 0; i < size; i += plan_.sharers) {
        std::generate(targets.begin() + 1, targets.end(),
                      [&] { return pool[task.random.below(std::ssize(pool))]; });
        skipgram_step(std::span(window + i, std::min(plan_.sharers, size - i)), targets,
                      plan_.width, task.rate);
      }
    }
  }

  // Merges the rows that fall to one of `owners` threads, a power of two. Each row's copies are
  // added in an order that does not depend on who owns it.
  void merge(std::span<const Shard> shards, std::int64_t owner, int owners) {
    struct Copy {
      std::int64_t row;
      const float* values;
      int earlier;
    };
    std::vector<Copy> owned;
    for (const Shard& shard : shards) {
      for (std::size_t slot = 0; slot < shard.rows().size(); ++slot) {
        const std::int64_t row = shard.rows()[slot];
        if ((row / kRowsPerRun & (owners - 1)) == owner) {
          const int earlier = std::exchange(last_copy_[row], static_cast<int>(owned.size()));
          owned.push_back({row, shard.copy(slot), earlier});
        }
      }
    }
    std::vector<const float*> copies;
    for (int last = 0; last < std::ssize(owned); ++last) {
      if (last + kLookAhead < owned.size()) {
        prefetch(owned[last + kLookAhead].values, plan_.width);
        prefetch(model_[owned[last + kLookAhead].row], plan_.width);
      }
      const std::int64_t row = owned[last].row;
      if (last_copy_[row] != last) {
        continue;
      }
      copies.clear();
      for (int i = std::exchange(last_copy_[row], kNone); i != kNone; i = owned[i].earlier) {
        copies.push_back(owned[i].values);
      }
      merge_copies(model_[row], copies, plan_.width, std::min(1.0F, kMostChanges / copies.size()));
    }
  }

  const Node2vecOptions& options_;
  const Context& context_;
  Plan plan_;
  Random random_;
  std::vector<Index> starts_;
  Corpus corpus_;
  AliasTable noise_;
  Matrix model_;
  Matrix copies_;
  std::vector<Shard> shards_;
  // For each row of the model, the head of the list of its copies while they are merged.
  std::vector<int> last_copy_;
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
  const Plan plan(options, graph.rows(), std::ssize(starts));
  const double rows = plan.model_rows + graph.rows() + 1.0 * plan.shards * plan.shard_rows;
  require_memory(rows * plan.width * sizeof(float), "node2vec", "use fewer dimensions");

  std::vector<float> embeddings(std::int64_t{graph.rows()} * options.dimensions);
  if (!starts.empty()) {
    Trainer trainer(graph, std::move(starts), plan, options, context);
    trainer.run();
    trainer.copy_embeddings(embeddings);
  }
  return embeddings;
}

}  // namespace hgcn
