// How jobs and their results travel between processes and rest on disk.
#include <nlohmann/json.hpp>

#include "eval/outcome.hpp"

namespace hgcn {
namespace {

/// Pairs travel as one flat list, which is much quicker to build and parse than a list of lists.
Json pack(const std::vector<Pair>& pairs) {
  Json flat = Json::array();
  for (const Pair pair : pairs) {
    flat.push_back(pair.row);
    flat.push_back(pair.column);
  }
  return flat;
}

std::vector<Pair> unpack_pairs(const Json& flat) {
  std::vector<Pair> pairs;
  for (std::size_t i = 0; i < flat.size(); i += 2) {
    pairs.push_back({flat.at(i), flat.at(i + 1)});
  }
  return pairs;
}

Json pack(const Contest& contest) {
  Json links = Json::array();
  for (const Placement& link : contest.links) {
    links.push_back({link.score, link.above, link.tied});
  }
  return {{"links", links}, {"negatives", contest.negatives}, {"correct", contest.correct}};
}

Contest unpack_contest(const Json& json) {
  Contest contest{.negatives = json.at("negatives"), .correct = json.at("correct")};
  for (const Json& link : json.at("links")) {
    contest.links.push_back({link.at(0), link.at(1), link.at(2)});
  }
  return contest;
}

Json pack(const Measures& measures) {
  return {{"metrics", measures.metrics}, {"curves", measures.curves}};
}

Measures unpack_measures(const Json& json) {
  return {json.at("metrics"), json.at("curves")};
}

}  // namespace

Json Job::to_json() const {
  return {{"model", model.to_json()},
          {"repeat", fold->repeat},
          {"fold", fold->number},
          {"test", pack(fold->test)},
          {"validation", pack(fold->validation)},
          {"whole_nodes", fold->whole_nodes ? Json(*fold->whole_nodes) : Json()},
          {"later", fold->later},
          {"seed", protocol->seed},
          {"query_side", protocol->queries.side},
          {"named", protocol->queries.named},
          {"negatives", protocol->negatives},
          {"ratio", protocol->ratio},
          {"from_mean", protocol->from_mean},
          {"farthest_by", protocol->farthest_by ? protocol->farthest_by->to_json() : Json()},
          {"top", protocol->top},
          {"pooled_links", protocol->pooled_links},
          {"may_fail", protocol->may_fail}};
}

Job Job::from_json(const Json& json) {
  Fold fold{.repeat = json.at("repeat"),
            .number = json.at("fold"),
            .test = unpack_pairs(json.at("test")),
            .validation = unpack_pairs(json.at("validation")),
            .later = json.at("later")};
  if (const Json& side = json.at("whole_nodes"); !side.is_null()) {
    fold.whole_nodes = side.get<Side>();
  }
  Protocol protocol{.seed = json.at("seed"),
                    .queries = {json.at("query_side"), json.at("named")},
                    .negatives = json.at("negatives"),
                    .ratio = json.at("ratio"),
                    .from_mean = json.at("from_mean"),
                    .top = json.at("top"),
                    .pooled_links = json.at("pooled_links"),
                    .may_fail = json.at("may_fail")};
  if (const Json& model = json.at("farthest_by"); !model.is_null()) {
    protocol.farthest_by.emplace(Setting(model));
  }
  return {ModelSpec(Setting(json.at("model"))), std::make_shared<const Fold>(std::move(fold)),
          std::make_shared<const Protocol>(std::move(protocol))};
}

void to_json(Json& json, const Outcome& outcome) {
  json = {{"contests", Json::object()},
          {"nodes", Json::array()},
          {"curves", outcome.curves},
          {"constant", outcome.constant}};
  for (const auto& [prefix, contest] : outcome.contests) {
    json["contests"][prefix] = pack(contest);
  }
  for (const NodeContest& node : outcome.nodes) {
    json["nodes"].push_back({node.node, pack(node.contest), pack(node.degrees)});
  }
}

void from_json(const Json& json, Outcome& outcome) {
  outcome = {.curves = json.at("curves"), .constant = json.at("constant")};
  for (const auto& [prefix, contest] : json.at("contests").items()) {
    outcome.contests[prefix] = unpack_contest(contest);
  }
  for (const Json& node : json.at("nodes")) {
    outcome.nodes.push_back({node.at(0), unpack_contest(node.at(1)), unpack_pairs(node.at(2))});
  }
}

void to_json(Json& json, const Measurement& measurement) {
  json = {{"overall", pack(measurement.overall)},
          {"nodes", Json::array()},
          {"jackknife", measurement.jackknife},
          {"constant", measurement.constant}};
  for (const auto& [node, measures] : measurement.nodes) {
    json["nodes"].push_back({node, pack(measures)});
  }
}

void from_json(const Json& json, Measurement& measurement) {
  measurement = {.overall = unpack_measures(json.at("overall")),
                 .jackknife = json.at("jackknife"),
                 .constant = json.at("constant")};
  for (const Json& node : json.at("nodes")) {
    measurement.nodes[node.at(0)] = unpack_measures(node.at(1));
  }
}

}  // namespace hgcn
