#include "hgcn/data/new_node.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "data/node_data.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/cells.hpp"

namespace hgcn {
namespace {

template <class Value>
void make_distinct(std::vector<Value>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// With this, a first row is data unless it is clearly a header.
bool knows_nothing(std::string_view /*cell*/) {
  return false;
}

std::vector<std::string> read_column(const Setting& source, const TableRequest& request,
                                     const InputPlace& place) {
  Table table(source, request, place);
  std::vector<std::string> cells;
  while (table.next()) {
    // Of two columns, as in FASTA, the first holds the node's name.
    cells.emplace_back(table.text(table.width() - 1));
  }
  return cells;
}

/// The number that is labelled with each of the names.
std::vector<double> in_order_of(const std::vector<std::string>& names,
                                const std::vector<std::string>& labels,
                                const std::vector<double>& numbers, const Setting& source) {
  std::map<std::string, std::vector<double>> by_label;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    by_label[labels[i]].push_back(numbers[i]);
  }
  std::vector<double> ordered;
  for (const std::string& name : names) {
    if (by_label[name].size() != 1) {
      source.fail(
          fmt::format("expected one value for the study's feature '{}', got {}; give one profile, "
                      "with NA where a value is missing",
                      printable(name), by_label[name].size()));
    }
    ordered.push_back(by_label[name].front());
  }
  return ordered;
}

class NewNodeReader {
 public:
  NewNodeReader(const SideData& side_data, Side side, const InputPlace& place)
      : side_data_(side_data), nodes_(side_data.nodes(side)), place_(place) {}

  DescribedNode read(const Setting& given) {
    const std::map<std::string, const Nodes*> neighbour_keys = find_neighbour_keys();
    std::vector<std::string> keys = {"id",       "genes",    "targets", "profile",
                                     "sequence", "ontology", "groups"};
    for (const auto& entry : neighbour_keys) {
      keys.push_back(entry.first);
    }
    given.allow_keys(keys);
    NewNode& node = result_.node;
    node.id = given["id"].given() ? given["id"].text() : node.id;
    bool described = false;
    for (const std::string& key : given.keys()) {
      const Setting value = given[key];
      if (key == "id" || !value.given()) {
        continue;
      }
      described = true;
      if (key == "profile") {
        read_profile(value);
      } else if (key == "sequence") {
        node.sequences = read_texts(value, sequence_texts(), nodes_.sequences);
      } else if (key == "ontology") {
        node.ontology = read_texts(value, ontology_texts(), nodes_.ontology);
      } else if (key == "groups") {
        node.groups = read_texts(value, group_texts(), nodes_.groups);
      } else if (neighbour_keys.contains(key)) {
        read_neighbours(value, *neighbour_keys.at(key));
      } else {
        value.fail(
            fmt::format("the study has no single network that joins a {} to {}", nodes_.type, key));
      }
    }
    if (!described) {
      given.fail(
          fmt::format("a new {} needs its genes, targets, profile, sequence, ontology terms "
                      "or groups",
                      nodes_.type));
    }
    return std::move(result_);
  }

 private:
  std::map<std::string, const Nodes*> find_neighbour_keys() const {
    std::map<std::string, const Nodes*> keys;
    std::vector<const Nodes*> further;
    for (const Nodes& other : side_data_.types()) {
      if (side_data_.joins(nodes_.type, other.type)) {
        keys[other.type] = keys[other.type + "s"] = &other;
        if (&other != &nodes_) {
          further.push_back(&other);
        }
      }
    }
    if (further.size() == 1 || keys.contains("genes")) {
      keys.emplace("genes", further.empty() ? &nodes_ : further.front());
      keys.emplace("targets", keys.at("genes"));
    }
    return keys;
  }

  void read_neighbours(const Setting& value, const Nodes& partners) {
    const NodeIndex index(partners);
    const TableRequest request{.columns = {{.names = {partners.type}, .nodes = true}},
                               .is_known = [&](auto cell) { return index.find(cell).has_value(); }};
    const auto names = value.is_list() ? value.texts() : read_column(value, request, place_);
    std::vector<Index>& found = result_.node.neighbours[partners.type];
    Tally unknown;
    for (const std::string& name : names) {
      if (const auto node = index.find(name)) {
        found.push_back(*node);
      } else {
        unknown.add([&] { return printable(name); });
      }
    }
    if (found.empty()) {
      value.fail(fmt::format(
          "none of these is a {} of the study: it has '{}', where the study has "
          "'{}'; give the same kind of identifier",
          partners.type, fmt::join(unknown.examples, "', '"), printable(partners.ids.front())));
    }
    make_distinct(found);
    if (unknown.count > 0) {
      result_.notes.push_back(fmt::format(
          "{} of the {} {} identifiers are not in the study and were left out, such as {}.",
          with_commas(unknown.count), with_commas(std::ssize(names)), partners.type,
          fmt::join(unknown.examples, ", ")));
    }
  }

  /// Whether a lone value is meant as a file, even a misspelt one.
  bool names_input(const std::string& text) const {
    std::error_code too_long;
    const std::string extension = std::filesystem::path(lower_case(text)).extension();
    return place_.frames.contains(text) ||
           std::filesystem::exists(place_.folder / text, too_long) ||
           std::ranges::count(std::array{".fa", ".fasta", ".txt", ".tsv", ".csv", ".gz", ".xlsx"},
                              extension) > 0;
  }

  std::vector<std::string> read_texts(const Setting& value, const TextKind& kind,
                                      const TextLists& known) {
    const std::string& what = kind.column.names[0];
    if (known.empty()) {
      value.fail(fmt::format("no {} of the study has a {} to compare it with", nodes_.type, what));
    }
    WantedColumn second = kind.column;
    second.optional = true;
    const bool in_file = value.is_map() || (!value.is_list() && names_input(value.text()));
    std::vector<std::string> texts;
    const TableRequest request{.columns = {{.names = {nodes_.type}}, second},
                               .is_known = knows_nothing};
    for (const std::string& cell : in_file ? read_column(value, request, place_) : value.texts()) {
      try {
        std::ranges::copy(kind.parse(trim(cell)), std::back_inserter(texts));
      } catch (const InputError& error) {
        value.fail(error.what());
      }
    }
    if (texts.empty()) {
      value.fail("it holds no " + what);
    }
    make_distinct(texts);
    if (&kind == &group_texts()) {
      note_unknown_groups(texts);
    }
    return texts;
  }

  void note_unknown_groups(const std::vector<std::string>& groups) {
    for (const std::string& group : groups) {
      const auto has_group = [&](auto& list) { return std::ranges::count(list, group) > 0; };
      if (std::ranges::none_of(nodes_.groups, has_group)) {
        result_.notes.push_back(
            fmt::format("No {} of the study is in the group '{}'.", nodes_.type, printable(group)));
      }
    }
  }

  /// One row of numbers, with or without a name first, or the last column of several rows.
  std::vector<double> read_numbers(const Setting& source) const {
    const TableRequest request{.columns = {{.names = {nodes_.type}, .nodes = true}},
                               .rest = true,
                               .is_known = knows_nothing};
    Table table(source, request, place_);
    const Features& features = nodes_.features;
    const std::size_t width = features.width;
    std::vector<std::string> names(features.names.size());
    std::ranges::transform(features.names, names.begin(), lower_case);
    const std::set<std::string> known(names.begin(), names.end());
    const auto is_feature = [&](std::size_t column) {
      return known.contains(lower_case(table.header(column)));
    };
    std::vector<std::size_t> columns(table.width());
    std::iota(columns.begin(), columns.end(), 0);
    const bool named = std::ranges::any_of(columns, is_feature);
    const bool in_row = named || table.width() == width || table.width() == width + 1;
    std::erase_if(columns, [&](std::size_t column) {
      return named ? !is_feature(column) : column + (in_row ? width : 1) < table.width();
    });
    std::vector<std::string> labels;
    std::vector<double> numbers;
    while (table.next()) {
      for (const std::size_t column : columns) {
        labels.push_back(lower_case(named ? table.header(column) : trim(table[0])));
        numbers.push_back(table.number(column).value_or(NAN));
      }
    }
    const bool labelled =
        (named || table.width() == 2) &&
        std::ranges::any_of(labels, [&](auto& label) { return known.contains(label); });
    return labelled && labels != names ? in_order_of(names, labels, numbers, source) : numbers;
  }

  void read_profile(const Setting& value) {
    const Features& features = nodes_.features;
    if (features.width == 0) {
      value.fail(fmt::format("no {} of the study has a profile to compare it with", nodes_.type));
    }
    std::vector<double> numbers = value.is_list() ? std::vector<double>() : read_numbers(value);
    for (const Setting& item : value.is_list() ? value.items() : std::vector<Setting>()) {
      numbers.push_back(!item.given() || is_missing(item.text()) ? NAN : item.number());
    }
    const auto missing = std::ranges::count_if(numbers, [](double x) { return std::isnan(x); });
    const auto too_large = [](double x) { return std::abs(x) > std::numeric_limits<float>::max(); };
    if (std::ssize(numbers) != features.width || missing == features.width ||
        std::ranges::any_of(numbers, too_large)) {
      value.fail(
          fmt::format("expected one profile of {} numbers, in the order and on the scale of "
                      "the study's features, in one row or one column",
                      features.width));
    }
    const double profiles = std::max<double>(std::ranges::count(features.present, 1), 1);
    for (Index i = 0; i < features.width; ++i) {
      double sum = 0;
      for (Index node = 0; node < nodes_.size() && std::isnan(numbers[i]); ++node) {
        sum += features.values[static_cast<std::size_t>(node) * features.width + i];
      }
      result_.node.features.push_back(std::isnan(numbers[i]) ? sum / profiles : numbers[i]);
    }
    if (missing > 0) {
      result_.notes.push_back(fmt::format(
          "Missing values in the profile were filled with the study's means: {}.", missing));
    }
  }

  const SideData& side_data_;
  const Nodes& nodes_;
  const InputPlace& place_;
  DescribedNode result_;
};

}  // namespace

DescribedNode read_new_node(const Setting& given, const SideData& side_data, Side side,
                            const InputPlace& place) {
  return NewNodeReader(side_data, side, place).read(given);
}

}  // namespace hgcn
