#include "hgcn/eval/options.hpp"

namespace hgcn {

void EvaluationOptions::declare(OptionTable& table) {
  table.choice("split", split,
               {{"links", SplitKind::Links},
                {"holdout", SplitKind::Holdout},
                {"leave-one-out", SplitKind::LeaveOneOut},
                {"nodes", SplitKind::Nodes},
                {"time", SplitKind::Time},
                {"file", SplitKind::File}},
               "What is held out.");
  table.add("folds", folds, at_least(2), "Folds of a links or nodes split.");
  table.add("repeats", repeats, between(1, 10000),
            "Times that the split is drawn, and every model fitted, afresh.");
  table.add("type", type,
            "The node type that a nodes split holds out, and for whose nodes candidates are "
            "ranked. By default the first type of the links.");
  table.add("groups", groups, "In a nodes split, hold out nodes that share a group together.");
  table.add("nodes", nodes,
            "Nodes that get figures and curves of their own. Leave-one-out holds out only their "
            "links.");
  table.add("cutoff", cutoff, "In a time split, links with a later date are held out.");
  table.add("file", file, "In a file split, a table in the format of folds.tsv.");
  table.choice("negatives", negatives,
               {{"all", TestNegatives::All},
                {"uniform", TestNegatives::Uniform},
                {"degree-matched", TestNegatives::DegreeMatched},
                {"farthest", TestNegatives::Farthest}},
               "The unknown pairs that held-out links are ranked against.");
  table.add("ratio", ratio, {.low = 0, .high = 1000, .excludes_low = true},
            "Sampled negatives for each held-out link.");
  table.choice("farthest_rule", from_mean, {{"length", false}, {"from-mean", true}},
               "Whether farthest means the longest edge vector, as in the HGCNMDA authors' code, "
               "or the farthest from the links' mean, as in their paper.");
  table.add("top", top, at_least(1), "The k of precision, recall and average precision at k.");
}

}  // namespace hgcn
