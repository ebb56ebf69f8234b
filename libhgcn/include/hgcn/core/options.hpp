#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "hgcn/core/setting.hpp"

namespace hgcn {

/// The numbers that an option accepts.
struct Range {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool excludes_low = false;
};
inline Range at_least(double low) {
  return {.low = low};
}
inline Range above(double low) {
  return {.low = low, .excludes_low = true};
}
inline Range between(double low, double high) {
  return {.low = low, .high = high};
}

/// One line of the option reference.
struct OptionHelp {
  std::string key;
  std::string value;
  std::string accepts;
  std::string help;
};

/// Binds option names to the fields of a struct. The struct's `declare(OptionTable&)` is the one
/// declaration of its options: configs, `--set`, Python keywords, model files and the reference
/// page all go through it. The fields' initial values are the defaults.
class OptionTable {
 public:
  OptionTable() = default;
  /// Binds `options`, which must outlive the table.
  template <class Options>
    requires requires(Options& options, OptionTable& table) { options.declare(table); }
  explicit OptionTable(Options& options) {
    options.declare(*this);
  }

  void add(const std::string& key, int& field, Range range, const std::string& help);
  void add(const std::string& key, std::int64_t& field, Range range, const std::string& help);
  void add(const std::string& key, double& field, Range range, const std::string& help);
  void add(const std::string& key, std::optional<double>& field, Range range,
           const std::string& help);
  void add(const std::string& key, std::vector<int>& field, Range range, const std::string& help);
  void add(const std::string& key, bool& field, const std::string& help);
  void add(const std::string& key, std::string& field, const std::string& help);
  void add(const std::string& key, std::vector<std::string>& field, const std::string& help);

  /// An enum, spelled by name.
  template <class Enum>
  void choice(const std::string& key, Enum& field,
              const std::vector<std::pair<std::string, Enum>>& choices, const std::string& help) {
    std::vector<std::string> names(choices.size());
    std::ranges::transform(choices, names.begin(), &std::pair<std::string, Enum>::first);
    const auto get = [&field, choices] {
      return std::ranges::find(choices, field, &std::pair<std::string, Enum>::second)->first;
    };
    add_choice(
        key, names, get, [&field, choices](std::size_t i) { field = choices[i].second; }, help);
  }

  /// Another struct of options, nested under `key`.
  template <class Options>
  void group(const std::string& key, Options& options) {
    add_group(key, OptionTable(options));
  }

  /// Sets the fields that `given` names. Throws `InputError` for a value out of range, or a key
  /// that is neither an option nor one of `other_keys`.
  void read(const Setting& given, const std::vector<std::string>& other_keys = {}) const;
  /// Every option with its current value; `read` accepts it.
  Json values() const;
  std::vector<OptionHelp> help() const;

 private:
  struct Option {
    std::string key;
    std::function<Json()> get;
    std::function<void(const Setting&)> set;
  };

  template <class Field, class Parse>
  void bind(const OptionHelp& text, Field& field, Parse parse);
  void add_choice(const std::string& key, const std::vector<std::string>& names,
                  const std::function<std::string()>& get,
                  const std::function<void(std::size_t)>& set, const std::string& help);
  void add_group(const std::string& key, const OptionTable& members);

  std::vector<Option> options_;
  std::vector<OptionHelp> help_;
};

/// The defaults of `Options`, changed as `given` says.
template <class Options>
Options read_options(const Setting& given, const std::vector<std::string>& other_keys = {}) {
  Options options;
  OptionTable(options).read(given, other_keys);
  return options;
}

}  // namespace hgcn
