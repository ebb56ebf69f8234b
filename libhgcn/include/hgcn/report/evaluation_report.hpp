#pragma once

#include <string>
#include <vector>

#include "hgcn/eval/evaluation.hpp"

namespace hgcn {

/// The table that `hgcn evaluate` prints.
std::string format_evaluation(const Evaluation& evaluation);

/// One figure of the report, as a stand-alone SVG document.
struct Chart {
  /// Such as "roc"; safe as a file name.
  std::string name;
  /// The report's heading above it.
  std::string section;
  std::string svg;
};
std::vector<Chart> evaluation_charts(const Evaluation& evaluation);

/// The whole report: one HTML page that needs no network and no script.
std::string evaluation_html(const Evaluation& evaluation);

}  // namespace hgcn
