#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "hgcn/core/random.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/eval/tuning.hpp"

namespace hgcn {
namespace {

constexpr std::int64_t kMaxTrials = 10000;
/// Draws, for each trial asked for, before a small space is taken to be exhausted.
constexpr int kDrawsPerTrial = 50;

/// One searched option: a list of values, or a range.
struct Dimension {
  std::string key;
  Setting given;
  bool whole = false;

  bool is_range() const { return given.is_map(); }
};

bool takes_whole_numbers(const ModelSpec& model, const std::string& key) {
  std::string pointer = "/" + key;
  std::ranges::replace(pointer, '.', '/');
  return model.options().flatten().value(pointer, Json()).is_number_integer();
}

/// Nested maps and dotted keys both name an option in a group.
void collect(const ModelSpec& model, const Setting& space, const std::string& prefix,
             std::vector<Dimension>& into) {
  for (const std::string& name : space.keys()) {
    const Setting given = space[name];
    const std::string key = dotted(prefix, name);
    if (given.is_map() && !given["low"].given() && !given["high"].given()) {
      collect(model, given, key, into);
      continue;
    }
    if (key == "name" || key == "label") {
      given.fail("only a model's options can be searched; compare models with `hgcn evaluate`");
    }
    if (given.items().empty()) {
      given.fail("expected at least one value");
    }
    into.push_back({key, given, takes_whole_numbers(model, key)});
  }
}

Json draw(const Dimension& dimension, Random& random) {
  const Setting& given = dimension.given;
  if (!dimension.is_range()) {
    const std::vector<Setting> items = given.items();
    return items[random.below(std::ssize(items))].json();
  }
  given.allow_keys({"low", "high", "log"});
  const double low = given["low"].number();
  const double high = given["high"].number();
  const bool log = given["log"].given() && given["log"].flag();
  if (low > high || (log && low <= 0)) {
    given.fail("a range needs low <= high, and low above 0 with log: true");
  }
  const double top = dimension.whole ? high + 1 : high;
  const double share = random.uniform();
  const double value = log ? low * std::pow(top / low, share) : low + (top - low) * share;
  if (dimension.whole) {
    return std::llround(std::floor(std::min(value, high)));
  }
  // Three digits are as good as seventeen, and can be read and typed.
  return std::clamp(*parse_number(fmt::format("{:.3g}", value)), low, high);
}

std::vector<Json> random_points(const std::vector<Dimension>& dimensions, int trials,
                                Random random) {
  std::vector<Json> points;
  for (int left = trials * kDrawsPerTrial; left > 0 && std::ssize(points) < trials; --left) {
    Json point;
    for (const Dimension& dimension : dimensions) {
      point[dimension.key] = draw(dimension, random);
    }
    if (std::ranges::find(points, point) == points.end()) {
      points.push_back(std::move(point));
    }
  }
  return points;
}

std::vector<Json> grid_points(const std::vector<Dimension>& dimensions) {
  std::vector<Json> points = {Json::object()};
  for (const Dimension& dimension : dimensions) {
    if (dimension.is_range()) {
      dimension.given.fail("a grid needs a list of values; for a range, set tune.search to random");
    }
    const std::vector<Setting> values = dimension.given.items();
    if (points.size() * values.size() > kMaxTrials) {
      dimension.given.fail(fmt::format("the grid has over {} points; set tune.search to random",
                                       with_commas(kMaxTrials)));
    }
    std::vector<Json> extended;
    for (const Json& point : points) {
      for (const Setting& value : values) {
        extended.emplace_back(point)[dimension.key] = value.json();
      }
    }
    points = std::move(extended);
  }
  return points;
}

}  // namespace

void TuneOptions::declare(OptionTable& table) {
  table.choice("search", search, {{"grid", Search::Grid}, {"random", Search::Random}},
               "Try every combination of the values in space, or draw some at random.");
  table.add("trials", trials, between(1, kMaxTrials), "Settings that a random search draws.");
  table.add("folds", folds, at_least(2), "Inner folds on which each setting is measured.");
  table.add("metric", metric, "What to maximise: auroc, auprc or another name in metrics.json.");
}

std::vector<Candidate> make_candidates(const ModelSpec& model, const Setting& space,
                                       const TuneOptions& options, std::int64_t seed) {
  std::vector<Dimension> dimensions;
  collect(model, space, "", dimensions);
  if (dimensions.empty()) {
    space.fail(fmt::format(
        "there is nothing to search; map options of {} to lists of values (`hgcn options` names "
        "them)",
        model.name()));
  }
  std::vector<Candidate> candidates;
  for (const Json& point :
       options.search == Search::Grid
           ? grid_points(dimensions)
           : random_points(dimensions, options.trials, Random(seed).split("candidates"))) {
    Setting given = model.to_json();
    for (const auto& [key, value] : point.items()) {
      given = given.with(key, value, "tune.space");
    }
    candidates.push_back({ModelSpec(given), point});
  }
  return candidates;
}

}  // namespace hgcn
