#include "hgcn/core/options.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "hgcn/core/text.hpp"

namespace hgcn {
namespace {

std::string describe(const Range& range) {
  if (std::isinf(range.low)) {
    return "any number";
  }
  if (std::isinf(range.high)) {
    return fmt::format("{} {}", range.excludes_low ? "above" : "at least", range.low);
  }
  return fmt::format("{}{} to {}", range.excludes_low ? "above " : "", range.low, range.high);
}

double number_in(const Setting& given, const Range& range) {
  const double value = given.number();
  if (value < range.low || value > range.high || (range.excludes_low && value == range.low)) {
    given.fail(fmt::format("must be {}, got {}", describe(range), given.text()));
  }
  return value;
}

int int_in(const Setting& given, Range range) {
  number_in(given, range);
  number_in(given, between(std::max<double>(range.low, std::numeric_limits<int>::min()),
                           std::numeric_limits<int>::max()));
  return static_cast<int>(given.integer());
}

template <class Field>
Json json_of(const Field& field) {
  return field;
}

Json json_of(const std::optional<double>& field) {
  return field ? Json(*field) : Json();
}

}  // namespace

template <class Field, class Parse>
void OptionTable::bind(const OptionHelp& text, Field& field, Parse parse) {
  options_.push_back(
      {text.key, [&field] { return json_of(field); },
       [&field, parse](const Setting& given) { field = std::invoke(parse, given); }});
  const Json value = json_of(field);
  help_.push_back(text);
  if (!value.is_null()) {
    help_.back().value = value.is_string() ? value.get<std::string>() : value.dump();
  }
}

void OptionTable::add(const std::string& key, int& field, Range range, const std::string& help) {
  bind({key, "", describe(range), help}, field,
       [range](const Setting& given) { return int_in(given, range); });
}

void OptionTable::add(const std::string& key, std::int64_t& field, Range range,
                      const std::string& help) {
  bind({key, "", describe(range), help}, field, [range](const Setting& given) {
    number_in(given, range);
    return given.integer();
  });
}

void OptionTable::add(const std::string& key, double& field, Range range, const std::string& help) {
  bind({key, "", describe(range), help}, field,
       [range](const Setting& given) { return number_in(given, range); });
}

void OptionTable::add(const std::string& key, std::optional<double>& field, Range range,
                      const std::string& help) {
  bind({key, "", describe(range), help}, field,
       [range](const Setting& given) { return number_in(given, range); });
}

void OptionTable::add(const std::string& key, std::vector<int>& field, Range range,
                      const std::string& help) {
  bind({key, "", "list, each " + describe(range), help}, field, [range](const Setting& given) {
    std::vector<int> values;
    for (const Setting& item : given.items()) {
      values.push_back(int_in(item, range));
    }
    return values;
  });
}

void OptionTable::add(const std::string& key, bool& field, const std::string& help) {
  bind({key, "", "true, false", help}, field, &Setting::flag);
}

void OptionTable::add(const std::string& key, std::string& field, const std::string& help) {
  bind({key, "", "text", help}, field, &Setting::text);
}

void OptionTable::add(const std::string& key, std::vector<std::string>& field,
                      const std::string& help) {
  bind({key, "", "list of text", help}, field, &Setting::texts);
}

void OptionTable::add_choice(const std::string& key, const std::vector<std::string>& names,
                             const std::function<std::string()>& get,
                             const std::function<void(std::size_t)>& set, const std::string& help) {
  const auto choose = [names, set](const Setting& given) {
    const auto found = std::ranges::find(names, given.text());
    if (found == names.end()) {
      given.fail(fmt::format("unknown value '{}'; {}", given.text(), suggest(given.text(), names)));
    }
    set(found - names.begin());
  };
  options_.push_back({key, [get] { return Json(get()); }, choose});
  help_.push_back({key, get(), fmt::format("{}", fmt::join(names, ", ")), help});
}

void OptionTable::add_group(const std::string& key, const OptionTable& members) {
  options_.push_back({key, [members] { return members.values(); },
                      [members](const Setting& given) { members.read(given); }});
  for (OptionHelp line : members.help()) {
    line.key = dotted(key, line.key);
    help_.push_back(std::move(line));
  }
}

void OptionTable::read(const Setting& given, const std::vector<std::string>& other_keys) const {
  std::vector<std::string> allowed = other_keys;
  for (const Option& option : options_) {
    allowed.push_back(option.key);
  }
  given.allow_keys(allowed);
  for (const Option& option : options_) {
    if (const Setting value = given[option.key]; value.given()) {
      option.set(value);
    }
  }
}

Json OptionTable::values() const {
  Json result = Json::object();
  for (const Option& option : options_) {
    result[option.key] = option.get();
  }
  return result;
}

std::vector<OptionHelp> OptionTable::help() const {
  return help_;
}

}  // namespace hgcn
