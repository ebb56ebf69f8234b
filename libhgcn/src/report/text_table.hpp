#pragma once

#include <string>
#include <vector>

#include "hgcn/eval/comparison.hpp"

namespace hgcn {

/// A small table of results, for the terminal and for the page alike.
struct TextTable {
  std::string title;
  /// How to read it. The terminal has no room for this.
  std::string explanation;
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
};

/// The title, then aligned columns.
std::string format_table(const TextTable& table);

/// "0.9213 ± 0.0031", or the mean alone if there is one fold.
std::string format_estimate(const Estimate& estimate);

}  // namespace hgcn
