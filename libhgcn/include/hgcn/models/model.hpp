#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <ATen/core/Tensor.h>

#include "hgcn/core/context.hpp"
#include "hgcn/core/random.hpp"
#include "hgcn/data/study.hpp"
#include "hgcn/ops/tensors.hpp"

namespace hgcn {

/// How many nodes to score at once against `partners` others: 16 MB of scores, which is the whole
/// of any study of the papers' size.
inline std::int64_t nodes_per_block(std::int64_t partners) {
  constexpr std::int64_t kBlockPairs = 1 << 22;
  return std::max<std::int64_t>(1, kBlockPairs / std::max<std::int64_t>(1, partners));
}

/// What a fit depends on, beside its study and options.
struct FitContext {
  const Context& run;
  /// This fit's own stream. Work that folds share is seeded from `run.seed` instead.
  Random random;
  at::Device device = at::kCPU;
  /// Only scores will be read, as in an evaluation, so what merely serves a shortlist is skipped.
  bool scores_only = false;
};

/// The named tensors from which, with its study and options, a fitted model is restored.
using State = std::map<std::string, at::Tensor>;

/// The entry `name` of a loaded state, checked, since a file may hold anything. -1 in `shape`
/// matches any size. Throws `InputError`.
const at::Tensor& expect(const State& state, const std::string& name, at::IntArrayRef shape,
                         at::ScalarType type = at::kFloat);

/// One value an epoch for each named curve, such as "loss".
using TrainingCurves = std::map<std::string, std::vector<float>>;

/// How far each kind of evidence moves the scores of some pairs.
struct Attribution {
  /// Such as "popularity", "links", "genes", "ontology" or "seed sites".
  std::vector<std::string> kinds;
  /// [pairs, kinds]: the score, less the score without that evidence.
  at::Tensor effects;
};
/// The kind of evidence that node degrees alone give.
inline constexpr const char* kPopularity = "popularity";

/// A node that resembles one end of a pair and is linked to the other end.
struct Voter {
  Side side = Side::Rows;
  Index node = 0;
  /// The kind of evidence by which it is similar, as in `Attribution::kinds`.
  std::string kind;
  float similarity = 0;
};

/// The share of the top `k` candidates that were links held out inside training, over `nodes` query
/// nodes with `min_links` to `max_links` known links. Unknown pairs count as misses.
struct Precision {
  int k = 0;
  double precision = 0;
  int nodes = 0;
  int min_links = 0;
  int max_links = 0;
};

/// A method that ranks the pairs of a study. A new one overrides `learn`, `score`, `state` and
/// `load_state`, and is named in the registry; the other virtual members are optional.
///
/// Node indices are int64 vectors on any device. Scores are finite float32 on `device()`, larger
/// for likelier pairs, and are not probabilities. Once fitted, a model may be used from several
/// threads.
class Model {
 public:
  virtual ~Model() = default;

  /// Binds the model's options.
  virtual void declare(OptionTable& /*table*/) {}

  /// Throws `InputError` if the model cannot run on these data. It does no heavy work; every fit
  /// and `hgcn check` call it.
  virtual void check(const SideData& /*side_data*/) const {}
  /// The bytes of any matrices over all pairs of nodes that a fit holds, which limit how many fits
  /// run at once.
  virtual double dense_memory(const SideData& /*side_data*/) const { return 0; }

  /// Does, on every thread, the work that all folds share through `SideData::memo`. Fits do it
  /// themselves if nobody has. Throws `InputError` if the model cannot run on these data.
  virtual void prepare(const SideData& /*side_data*/, const Context& /*context*/) const {}

  /// Learns from `study` and from nothing else. Throws `InputError` if it has no link.
  void fit(const Study& study, const FitContext& context);
  /// Becomes the model that was fitted on `study` and gave `state`. Throws `InputError` if they do
  /// not fit.
  void restore(const Study& study, const State& state, at::Device device);
  virtual State state() const = 0;

  /// The study that it was fitted on. Throws `Error` before `fit` or `restore`.
  const Study& study() const;
  at::Device device() const { return device_; }

  /// A block of scores, [rows, columns].
  virtual at::Tensor score(const at::Tensor& rows, const at::Tensor& columns) const = 0;
  /// The scores of a list of pairs, [pairs]; equal to `score` up to rounding.
  virtual at::Tensor score_pairs(const PairIndex& pairs) const;
  /// `nodes` of `side` against every node of the other side, [nodes, partners].
  at::Tensor score_nodes(Side side, const at::Tensor& nodes) const;

  /// The last node on `side` of `extended`, which is `study().with_node(side, ...)`, against every
  /// node of the other side, without retraining. Throws `InputError` saying why, if it cannot.
  virtual at::Tensor score_new(const Study& extended, Side side) const;

  /// Whether the side data of the nodes on `side` can change a score.
  virtual bool reads_side_data(Side /*side*/) const { return true; }
  /// The score above which the model, as it was trained, calls a pair a link.
  virtual std::optional<float> threshold() const { return std::nullopt; }
  /// Empty for a restored model, and for one that does not iterate.
  virtual TrainingCurves curves() const { return {}; }
  virtual std::optional<Embeddings> embeddings() const { return std::nullopt; }

  /// The block by each member of an ensemble, [members, rows, columns]; their mean is `score`.
  virtual std::optional<at::Tensor> score_members(const at::Tensor& /*rows*/,
                                                  const at::Tensor& /*columns*/) const {
    return std::nullopt;
  }
  virtual std::optional<Attribution> attribute(const PairIndex& /*pairs*/) const {
    return std::nullopt;
  }
  /// The nodes whose links raised this pair's score, the most similar first.
  virtual std::vector<Voter> voters(Pair /*pair*/) const { return {}; }
  /// What to expect of the top `k` for a node on `side` with `known_links`.
  virtual std::optional<Precision> precision_at(Side /*side*/, int /*known_links*/,
                                                int /*k*/) const {
    return std::nullopt;
  }

 protected:
  /// `study()` and `device()` are set when these run. The state's tensors are on `device()`.
  virtual void learn(const FitContext& context) = 0;
  virtual void load_state(const State& state) = 0;

 private:
  std::optional<Study> study_;
  at::Device device_ = at::kCPU;
};

}  // namespace hgcn
