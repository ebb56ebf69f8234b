#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "hgcn/core/json.hpp"

namespace hgcn {

/// One value of a config, which knows where it was written. It comes from YAML, `--set` or Python
/// keywords alike. Every accessor throws an `InputError` that names the file, line and key.
class Setting {
 public:
  /// Where each dotted key was written, such as {"model.epochs", "study.yaml:7"}.
  using Origins = std::map<std::string, std::string>;

  /// A value that was not given.
  Setting();
  Setting(const Json& value, Origins origins = {});  // NOLINT(google-explicit-constructor)

  bool given() const;
  bool is_map() const;
  bool is_list() const;
  const Json& json() const { return *value_; }
  /// The dotted key, such as "data.networks.0.file".
  const std::string& path() const { return path_; }

  /// A member of a map; not `given()` if it, or the map, is absent.
  Setting operator[](const std::string& key) const;
  std::vector<std::string> keys() const;
  /// The items of a list. A lone value is a list of one, and an absent value a list of none.
  std::vector<Setting> items() const;
  /// Refuses any other key, naming the nearest of these.
  void allow_keys(const std::vector<std::string>& allowed) const;
  /// A copy with the value at a dotted key replaced; absent keys are created, and a number indexes
  /// a list. Errors about the new value name `origin`.
  Setting with(const std::string& dotted_key, const Json& value, const std::string& origin) const;

  /// Scalars. A number reads as text, and text that spells a number reads as that number.
  std::string text() const;
  double number() const;
  std::int64_t integer() const;
  bool flag() const;
  std::vector<std::string> texts() const;

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  Setting child(const std::string& key, const Json& value) const;
  [[noreturn]] void fail_expected(const std::string& expected) const;

  std::shared_ptr<const Json> value_;
  std::shared_ptr<const Origins> origins_;
  std::string path_;
};

/// `parent.key`, or `key` at the top level.
std::string dotted(const std::string& parent, const std::string& key);

}  // namespace hgcn
