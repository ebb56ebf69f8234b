#pragma once

#include <string>
#include <vector>

#include "hgcn/core/options.hpp"

namespace hgcn {

/// What is held out.
enum class SplitKind { Links, Holdout, LeaveOneOut, Nodes, Time, File };

/// What held-out links are ranked against.
enum class TestNegatives { All, Uniform, DegreeMatched, Farthest };

/// The `evaluation` section of a config.
struct EvaluationOptions {
  SplitKind split = SplitKind::Links;
  int folds = 5;
  int repeats = 1;
  std::string type;
  bool groups = false;
  std::vector<std::string> nodes;
  std::string cutoff;
  std::string file;
  TestNegatives negatives = TestNegatives::All;
  double ratio = 1;
  /// Whether `Farthest` measures from the links' mean edge vector, and not by length.
  bool from_mean = false;
  std::vector<int> top = {10, 20};

  void declare(OptionTable& table);
};

}  // namespace hgcn
