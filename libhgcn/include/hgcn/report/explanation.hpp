#pragma once

#include <string>
#include <vector>

#include "hgcn/data/side_data.hpp"
#include "hgcn/io/frame.hpp"

namespace hgcn {

struct TrainedModel;

/// Why one pair got its score. A table without rows still has its columns.
struct Explanation {
  /// The pair's row of a prediction.
  Frame pair;

  /// What moved the score: each kind of evidence with its `effect` and `share`,
  Frame evidence;
  /// and the similar nodes whose links voted for the pair.
  Frame voters;

  /// Context, taken from the study whatever the model: neighbours of both nodes, such as genes;
  Frame shared;
  /// the shortest paths between their other neighbours, such as through a protein network;
  Frame network_paths;
  /// where the miRNA's seed matches the other node's sequence, counted from 1;
  Frame seed_sites;
  /// and chains of three known links from one node to the other.
  Frame link_paths;

  /// What this model cannot tell, and what to bear in mind.
  std::vector<std::string> notes;
  /// All of the above as the text that `hgcn explain` prints.
  std::string text;
};

/// The pair is ranked among the candidates of its end on `query`. Lists are cut to their `top`
/// rows; 0 keeps them all.
Explanation explain_pair(const TrainedModel& trained, Pair pair, Side query, int top);

}  // namespace hgcn
