#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "hgcn/data/study.hpp"
#include "hgcn/eval/options.hpp"

namespace hgcn {

/// The links that one fit does not see. Lists are sorted.
struct Fold {
  /// Counted from 1.
  int repeat = 1;
  int number = 1;
  std::vector<Pair> test;
  /// Also kept from training, and scored apart from `test`.
  std::vector<Pair> validation;
  /// Set if `test` is every link of some nodes on this side. Only their pairs are then ranked.
  std::optional<Side> whole_nodes;
  /// Whether `test` came after the training links. Only then may a model see dates, since one that
  /// does will learn to foresee new links.
  bool later = false;

  bool operator==(const Fold&) const = default;
};

/// The nodes for which candidates are ranked one node at a time.
struct Queries {
  Side side = Side::Rows;
  /// Those of `EvaluationOptions::nodes`, which get figures of their own.
  std::vector<Index> named;
};

/// Throws `InputError` for a type or a node that the study lacks.
Queries find_queries(const Study& study, const EvaluationOptions& options);

/// The folds of every repeat, in order. They depend on nothing but the links, the options and the
/// seed. Throws `InputError` if the study cannot be split that way.
std::vector<Fold> make_folds(const Study& study, const EvaluationOptions& options,
                             std::int64_t seed);

/// Whether each fold holds out one link. The folds of a repeat are then measured together.
bool is_leave_one_out(const std::vector<Fold>& folds);

/// All that a model may see in this fold.
Study training_study(const Study& study, const Fold& fold);

/// A TSV table with one row for each held-out link: its two nodes, `repeat`, `fold` and `held_out`.
std::string format_folds(const Study& study, const std::vector<Fold>& folds);
/// Reads such a table; `repeat` and `held_out` may be absent. Throws `InputError` with the line.
std::vector<Fold> read_folds(const Study& study, const std::filesystem::path& file);

}  // namespace hgcn
