#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "hgcn/core/text.hpp"
#include "hgcn/models/model.hpp"
#include "hgcn/models/registry.hpp"

namespace hgcn {
namespace {

ModelEntry find_entry(const Setting& given) {
  const std::string name = given.given() ? lower_case(given.text()) : kDefaultModel;
  std::vector<std::string> names;
  for (ModelEntry& entry : registered_models()) {
    if (entry.name == name) {
      return std::move(entry);
    }
    names.push_back(entry.name);
  }
  given.fail(fmt::format("unknown model '{}'; {}", name, suggest(name, names)));
}

Json with_member(Json map, const std::string& key, const std::string& value) {
  map[key] = value;
  return map;
}

/// "svd (rank=20)": the options in which `spec` departs from `first`.
std::string telling_label(const ModelSpec& spec, const ModelSpec& first) {
  std::vector<std::string> changes;
  for (const Json& change : Json::diff(first.options(), spec.options())) {
    std::string key = change.at("path").get<std::string>().substr(1);
    std::ranges::replace(key, '/', '.');
    const Json value = change.value("value", Json());
    changes.push_back(key + "=" + (value.is_string() ? value.get<std::string>() : value.dump()));
  }
  return fmt::format("{} ({})", spec.name(), fmt::join(changes, ", "));
}

}  // namespace

ModelSpec::ModelSpec(const Setting& given)
    : entry_(find_entry(given.is_map() ? given["name"] : given)), label_(entry_.name) {
  const std::unique_ptr<Model> model = entry_.make();
  const OptionTable table(*model);
  if (given.is_map()) {
    table.read(given, {"name", "label"});
    if (given["label"].given()) {
      label_ = given["label"].text();
    }
  }
  options_ = table.values();
}

ModelSpec::ModelSpec(const char* name) : ModelSpec(Setting(Json(name))) {}

ModelSpec::ModelSpec(const std::string& name, const Json& options)
    : ModelSpec(Setting(with_member(options, "name", name))) {}

Json ModelSpec::to_json() const {
  Json result = {{"name", name()}};
  if (label_ != name()) {
    result["label"] = label_;
  }
  result.update(options());
  return result;
}

std::vector<OptionHelp> ModelSpec::help() const {
  return OptionTable(*make()).help();
}

std::unique_ptr<Model> ModelSpec::make() const {
  std::unique_ptr<Model> model = entry_.make();
  OptionTable(*model).read(options_);
  return model;
}

std::vector<ModelSpec> read_models(const std::vector<Setting>& given) {
  std::vector<ModelSpec> specs;
  for (const Setting& item : given) {
    ModelSpec spec(item);
    auto same = std::ranges::find(specs, spec.label(), &ModelSpec::label);
    if (same != specs.end() && spec.label() == spec.name() && same->name() == spec.name() &&
        same->options() != spec.options()) {
      spec = Setting(with_member(spec.to_json(), "label", telling_label(spec, *same)));
      same = std::ranges::find(specs, spec.label(), &ModelSpec::label);
    }
    const bool hides_baseline = spec.label() == kBaselineModel && spec.name() != kBaselineModel;
    if (hides_baseline || (same != specs.end() && same->to_json() != spec.to_json())) {
      item.fail(
          fmt::format("another model is labelled '{}'; choose a different label", spec.label()));
    }
    if (same == specs.end()) {
      specs.push_back(std::move(spec));
    }
  }
  return specs;
}

}  // namespace hgcn
