#pragma once

#include <string>
#include <vector>

#include "hgcn/eval/evaluation.hpp"
#include "report/text_table.hpp"

// The words and tables of an evaluation, as plain text.
namespace hgcn {

/// "390 disease × 567 mirna, 7,040 links".
std::string describe_study(const Study& study);
/// "5 folds of links".
std::string describe_split(const Comparison& comparison);
/// "all unknown pairs".
std::string describe_negatives(const Comparison& comparison);
/// The display name of a named node, given its identifier.
std::string node_title(const Comparison& comparison, const std::string& id);
/// A paragraph for a manuscript.
std::string describe_methods(const Evaluation& evaluation);

std::vector<TextTable> result_tables(const Comparison& comparison);

inline constexpr const char* kSimulatedNotice =
    "The data are simulated: these figures say nothing about real biology.";

}  // namespace hgcn
