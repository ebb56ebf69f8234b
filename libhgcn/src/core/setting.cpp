#include "hgcn/core/setting.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"

namespace hgcn {
namespace {

const Json& absent() {
  static const Json nothing;
  return nothing;
}

}  // namespace

std::string dotted(const std::string& parent, const std::string& key) {
  return parent.empty() ? key : parent + "." + key;
}

Setting::Setting() : Setting(absent()) {}

Setting::Setting(const Json& value, Origins origins)
    : value_(std::make_shared<const Json>(value)),
      origins_(std::make_shared<const Origins>(std::move(origins))) {}

bool Setting::given() const {
  return !value_->is_null();
}
bool Setting::is_map() const {
  return value_->is_object();
}
bool Setting::is_list() const {
  return value_->is_array();
}

Setting Setting::child(const std::string& key, const Json& value) const {
  Setting result = *this;
  result.value_ = std::shared_ptr<const Json>(value_, &value);
  result.path_ = dotted(path_, key);
  return result;
}

Setting Setting::operator[](const std::string& key) const {
  if (given() && !is_map()) {
    fail_expected("a map of keys and values");
  }
  return child(key, value_->contains(key) ? value_->at(key) : absent());
}

std::vector<std::string> Setting::keys() const {
  if (given() && !is_map()) {
    fail_expected("a map of keys and values");
  }
  std::vector<std::string> result;
  for (const auto& member : value_->items()) {
    result.push_back(member.key());
  }
  return result;
}

std::vector<Setting> Setting::items() const {
  if (given() && !is_list()) {
    return {*this};
  }
  std::vector<Setting> result;
  for (const Json& item : *value_) {
    result.push_back(child(std::to_string(result.size()), item));
  }
  return result;
}

void Setting::allow_keys(const std::vector<std::string>& allowed) const {
  for (const std::string& key : keys()) {
    if (std::ranges::find(allowed, key) == allowed.end()) {
      (*this)[key].fail("unknown key; " + suggest(key, allowed));
    }
  }
}

Setting Setting::with(const std::string& dotted_key, const Json& value,
                      const std::string& origin) const {
  Json root = *value_;
  Origins origins = *origins_;
  Json* place = &root;
  std::string path = path_;
  for (const std::string_view part : split(dotted_key, '.')) {
    const std::string key(part);
    const auto position = parse_integer(key);
    if (place->is_array() && position && *position >= 0 && *position <= std::ssize(*place)) {
      place = &(*place)[*position];
    } else if (!key.empty() && (place->is_object() || place->is_null())) {
      place = &(*place)[key];
    } else {
      throw InputError(fmt::format("{}: cannot set '{}', because '{}' has no place for '{}'",
                                   origin, dotted_key, path, key));
    }
    path = dotted(path, key);
    origins.emplace(path, origin);
  }
  *place = value;
  std::erase_if(origins, [&](const auto& entry) { return entry.first.starts_with(path + "."); });
  origins[path] = origin;
  Setting result(root, std::move(origins));
  result.path_ = path_;
  return result;
}

std::string Setting::text() const {
  if (!given() || value_->is_structured()) {
    fail_expected("a single value");
  }
  return value_->is_string() ? value_->get<std::string>() : value_->dump();
}

double Setting::number() const {
  const auto parsed = parse_number(text());
  if (!parsed || !std::isfinite(*parsed)) {
    fail_expected("a number");
  }
  return *parsed;
}

std::int64_t Setting::integer() const {
  if (const auto parsed = parse_integer(text())) {
    return *parsed;
  }
  constexpr double kLargestExact = 0x1p53;
  const auto parsed = parse_number(text());
  if (!parsed || *parsed != std::floor(*parsed) || std::abs(*parsed) > kLargestExact) {
    fail_expected("a whole number");
  }
  return static_cast<std::int64_t>(*parsed);
}

bool Setting::flag() const {
  const std::string word = lower_case(text());
  if (word == "true" || word == "yes" || word == "on") {
    return true;
  }
  if (word != "false" && word != "no" && word != "off") {
    fail_expected("true or false");
  }
  return false;
}

std::vector<std::string> Setting::texts() const {
  std::vector<std::string> result;
  for (const Setting& item : items()) {
    result.push_back(item.text());
  }
  return result;
}

void Setting::fail(const std::string& cause) const {
  // A key that is absent, or part of a value given whole, has its parent's place.
  std::string key = path_;
  while (!key.empty() && !origins_->contains(key)) {
    const auto dot = key.rfind('.');
    key.resize(dot == std::string::npos ? 0 : dot);
  }
  const std::string origin = origins_->contains(key) ? origins_->at(key) + ": " : "";
  throw InputError(origin + (path_.empty() ? "" : path_ + ": ") + cause);
}

void Setting::fail_expected(const std::string& expected) const {
  const std::string found =
      given() ? value_->dump(-1, ' ', false, Json::error_handler_t::replace) : "nothing";
  fail(fmt::format("expected {}, got {:.80}", expected, found));
}

}  // namespace hgcn
