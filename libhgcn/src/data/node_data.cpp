#include "data/node_data.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "data/overlap.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/core/memory.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/cells.hpp"

namespace hgcn {
namespace {

std::vector<std::string> parse_name(std::string_view cell) {
  return std::vector<std::string>(cell.empty() ? 0 : 1, std::string(unguarded(cell)));
}

std::vector<std::string> parse_sequence(std::string_view cell) {
  if (is_missing(cell) || cell == "Sequence unavailable") {  // The latter is BioMart's.
    return {};
  }
  constexpr std::string_view kBases = "acgtnrykmswbdhvx";
  std::string sequence;
  for (const char letter : lower_case(cell)) {
    const char base = letter == 'u' ? 't' : letter;
    if (kBases.find(base) != std::string_view::npos) {
      sequence += static_cast<char>(base - 'a' + 'A');
    } else if (std::string_view(" \t\r\n-.").find(letter) == std::string_view::npos) {
      throw InputError(
          fmt::format("'{}' is no sequence of nucleotides, since it holds '{}'; "
                      "correct it, or choose another column with `columns:`",
                      printable(cell), printable({&letter, 1})));
    }
  }
  return parse_name(sequence);
}

std::vector<std::string> parts_of(std::string_view cell, std::string_view separators) {
  std::vector<std::string> parts;
  while (!cell.empty()) {
    const std::string_view part = cell.substr(0, cell.find_first_of(separators));
    if (!is_missing(trim(part))) {
      parts.emplace_back(trim(part));
    }
    cell.remove_prefix(std::min(cell.size(), part.size() + 1));
  }
  return parts;
}

std::vector<std::string> parse_tree_numbers(std::string_view cell) {
  std::vector<std::string> numbers = parts_of(cell, "|;");
  for (std::string& number : numbers) {
    std::ranges::replace(number, '/', '.');  // CTD hangs supplementary terms on after a slash.
  }
  return numbers;
}

std::vector<std::string> parse_groups(std::string_view cell) {
  return parts_of(cell, "|");
}

/// A table with rows about known nodes. Rows that can reach no node are counted and not passed on.
class NodeTable {
 public:
  NodeTable(const Setting& source, std::vector<WantedColumn> further, const NodeIndex& index,
            Reading& reading)
      : table(source, request(std::move(further), index), reading.place),
        identifiers(index.nodes().type, map_of(source, {index.nodes().type}, index.nodes().type),
                    reading),
        source_(source),
        index_(index),
        reading_(reading) {}

  /// The code of the next row's identifier; `kNoCode` at the end.
  Index next() {
    while (table.next()) {
      const Index code = identifiers.read(table, 0, fates);
      if (code == kNoCode) {
        continue;
      }
      if (code == std::ssize(reaches_)) {
        reaches_.push_back(std::ranges::any_of(
            identifiers.names(code), [&](const Name& name) { return reaches(index_, name.key); }));
      }
      if (reaches_[code]) {
        return code;
      }
      fates.unmatched.add([&] { return identifiers.describe(code); });
    }
    return kNoCode;
  }

  void finish(const Join& join, std::int64_t covered) {
    fates.notes.push_back(join.note);
    const FileSummary file = summarize(source_, table.name(), table.account(), fates);
    const Nodes& nodes = index_.nodes();
    reading_.summary.coverage.push_back({file.role, nodes.type, covered, nodes.size()});
    require_overlap(file.file, identifiers, join, nodes, "the study", reading_.summary);
    reading_.summary.files.push_back(file);
  }

  Table table;
  IdentifierColumn identifiers;
  RowFates fates;

 private:
  static bool reaches(const NodeIndex& index, std::string_view key) {
    return index.find_key(key) || !index.relatives(key).empty();
  }

  /// Without further columns, all the others are wanted.
  static TableRequest request(std::vector<WantedColumn> further, const NodeIndex& index) {
    const bool rest = further.empty();
    further.insert(further.begin(), {.names = {index.nodes().type}, .nodes = true});
    return {
        .columns = std::move(further),
        .rest = rest,
        .other_keys = {"map"},
        .is_known = [&](std::string_view cell) { return reaches(index, identifier_key(cell)); }};
  }

  const Setting& source_;
  const NodeIndex& index_;
  Reading& reading_;
  std::vector<bool> reaches_;
};

/// Calls `add(node, text)` for every text, in the table's order; it returns whether that was new.
template <class Add>
void read_each_text(const Setting& source, const TextKind& kind, const NodeIndex& index,
                    Reading& reading, const Add& add) {
  NodeTable input(source, {kind.column}, index, reading);
  std::vector<std::pair<Index, std::vector<std::string>>> rows;
  for (Index code = input.next(); code != kNoCode; code = input.next()) {
    const std::string_view cell = input.table.text(1);
    try {
      rows.emplace_back(code, kind.parse(cell));
    } catch (const InputError& error) {
      input.table.fail(1, error.what());
    }
    if (rows.back().second.empty()) {
      rows.pop_back();
      input.fates.filtered.add(
          [&] { return fmt::format("line {}: no {}", input.table.line(), kind.column.names[0]); });
    }
  }
  const Join join = input.identifiers.join(index, Stems::Shared);
  std::vector<bool> covered(index.nodes().size());
  for (const auto& row : rows) {
    bool adds = false;
    for (const Index node : join.nodes[row.first]) {
      covered[node] = true;
      for (const std::string& text : row.second) {
        adds = add(node, text) || adds;
      }
    }
    if (!adds) {
      input.fates.merged.add([&] { return printable(input.identifiers.spelling(row.first)); });
    }
  }
  input.finish(join, std::ranges::count(covered, true));
}

/// The numbers of the current row, NaN where missing.
std::vector<float> read_profile(const Table& table) {
  std::vector<float> profile(table.width() - 1);
  for (std::size_t column = 1; column < table.width(); ++column) {
    const double value = table.number(column).value_or(NAN);
    if (std::abs(value) > std::numeric_limits<float>::max()) {
      table.fail(column, fmt::format("{} is too large; scale the column", value));
    }
    profile[column - 1] = static_cast<float>(value);
  }
  return profile;
}

bool is_absent(float value) {
  return std::isnan(value);
}

/// The profiles that a table gives, by the code of their identifier.
std::map<Index, std::vector<float>> read_profiles(NodeTable& input) {
  std::map<Index, std::vector<float>> profiles;
  std::map<std::string, Index> first_code;
  const auto same = [](float a, float b) { return a == b || (is_absent(a) && is_absent(b)); };
  for (Index code = input.next(); code != kNoCode; code = input.next()) {
    std::vector<float> profile = read_profile(input.table);
    if (std::ranges::all_of(profile, is_absent)) {
      input.fates.filtered.add(
          [&] { return fmt::format("line {}: no value", input.table.line()); });
      continue;
    }
    const auto [first, is_new] = first_code.emplace(input.identifiers.key(code), code);
    if (is_new) {
      profiles[code] = std::move(profile);
      continue;
    }
    const auto differing = std::ranges::mismatch(profile, profiles[first->second], same).in1;
    if (differing != profile.end()) {
      input.table.fail(differing - profile.begin() + 1,
                       fmt::format("this node has other features earlier ({}); keep one row, or "
                                   "average them",
                                   input.identifiers.describe(first->second)));
    }
    input.fates.merged.add([&] { return input.identifiers.describe(code); });
  }
  return profiles;
}

/// The mean of each column's values; NaN where there is none.
std::vector<float> column_means(const std::vector<std::span<const float>>& rows,
                                std::size_t width) {
  std::vector<double> sums(width);
  std::vector<std::int64_t> counts(width);
  for (const auto row : rows) {
    for (std::size_t i = 0; i < width; ++i) {
      sums[i] += is_absent(row[i]) ? 0 : row[i];
      counts[i] += is_absent(row[i]) ? 0 : 1;
    }
  }
  std::vector<float> means(width);
  std::ranges::transform(sums, counts, means.begin(),
                         [](double sum, auto count) { return count > 0 ? sum / count : NAN; });
  return means;
}

void fill_missing(Features& features, RowFates& fates) {
  std::vector<std::span<float>> rows;
  for (std::size_t node = 0; node < features.present.size(); ++node) {
    if (features.present[node] != 0) {
      rows.push_back(std::span(features.values).subspan(node * features.width, features.width));
    }
  }
  const std::vector<float> means = column_means({rows.begin(), rows.end()}, features.width);
  std::int64_t missing = 0;
  std::int64_t constant = 0;
  for (const std::span<float> row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (is_absent(row[i])) {
        ++missing;
        row[i] = is_absent(means[i]) ? 0 : means[i];
      }
    }
    constant += row.size() > 1 && std::ranges::count(row, row[0]) == std::ssize(row);
  }
  if (missing > 0) {
    fates.notes.push_back(
        fmt::format("missing values, filled with their column's mean: {}", with_commas(missing)));
  }
  if (constant > 0) {
    fates.notes.push_back(fmt::format("constant profiles: {}", with_commas(constant)));
  }
}

}  // namespace

const TextKind& name_texts() {
  static const TextKind kind{{.names = {"name", "display name", "label"}}, parse_name};
  return kind;
}
const TextKind& sequence_texts() {
  static const TextKind kind{{.names = {"sequence", "seq"}}, parse_sequence};
  return kind;
}
const TextKind& ontology_texts() {
  static const TextKind kind{
      {.names = {"tree number", "tree numbers", "treenumbers", "mesh tree number"}},
      parse_tree_numbers};
  return kind;
}
const TextKind& group_texts() {
  static const TextKind kind{{.names = {"group", "family"}}, parse_groups};
  return kind;
}

void read_texts(const Setting& source, const TextKind& kind, const NodeIndex& index,
                TextLists& lists, Reading& reading) {
  lists.resize(index.nodes().size());
  read_each_text(source, kind, index, reading, [&](Index node, const std::string& text) {
    const auto place = std::ranges::lower_bound(lists[node], text);
    const bool is_new = place == lists[node].end() || *place != text;
    if (is_new) {
      lists[node].insert(place, text);
    }
    return is_new;
  });
}

void read_names(const Setting& source, const NodeIndex& index, std::vector<std::string>& names,
                Reading& reading) {
  names.resize(index.nodes().size());
  read_each_text(source, name_texts(), index, reading, [&](Index node, const std::string& name) {
    const bool is_new = names[node].empty();
    names[node] = is_new ? name : names[node];
    return is_new;
  });
}

Features read_features(const Setting& source, const NodeIndex& index, Reading& reading) {
  NodeTable input(source, {}, index, reading);
  const std::size_t nodes = index.nodes().size();
  const std::size_t width = input.table.width() - 1;
  if (width == 0) {
    throw InputError(input.table.name() +
                     ": expected identifiers and then numbers, but there is one column; if the "
                     "cells were not told apart, set `separator:`");
  }
  require_memory(2.0 * nodes * width * sizeof(float), "the features in " + input.table.name(),
                 "choose fewer with `columns:`");
  const auto profiles = read_profiles(input);
  const Join join = input.identifiers.join(index, Stems::Shared);
  const Adjacency codes = join.nodes.transposed();
  Features features{static_cast<Index>(width), std::vector<float>(nodes * width),
                    std::vector<std::uint8_t>(nodes)};
  for (Index node = 0; node < codes.rows(); ++node) {
    // A node's own row outranks those of its relatives.
    std::vector<std::span<const float>> own;
    std::vector<std::span<const float>> all;
    for (const Index code : codes[node]) {
      if (const auto profile = profiles.find(code); profile != profiles.end()) {
        all.emplace_back(profile->second);
        if (index.find_key(input.identifiers.key(code)) == node) {
          own.emplace_back(profile->second);
        }
      }
    }
    if (!all.empty()) {
      std::ranges::copy(column_means(own.empty() ? all : own, width),
                        &features.values[node * width]);
      features.present[node] = 1;
    }
  }
  for (std::size_t column = 1; column <= width && !input.table.header(1).empty(); ++column) {
    const std::string_view name = input.table.header(column);
    features.names.push_back(is_text(name) ? std::string(name) : printable(name));
  }
  fill_missing(features, input.fates);
  input.finish(join, std::ranges::count(features.present, 1));
  return features;
}

NodeList::NodeList(const Setting& entry, const std::string& type, Reading& reading)
    : source(entry), identifiers(type, map_of(entry, {type}, type), reading) {
  WantedColumn name = name_texts().column;
  name.optional = true;
  Table table(source, {.columns = {{.names = {type}, .nodes = true}, name}, .other_keys = {"map"}},
              reading.place);
  while (table.next()) {
    if (const Index code = identifiers.read(table, 0, fates); code != kNoCode) {
      rows.emplace_back(code, table.width() > 1 ? unguarded(table.text(1)) : "");
    }
  }
  file = table.name();
  account = table.account();
}

void NodeList::finish(const NodeIndex& index, std::vector<std::string>& names, Reading& reading) {
  std::vector<bool> listed(index.nodes().size());
  for (const auto& row : rows) {
    const Index code = row.first;
    bool found = false;
    bool adds = false;
    for (const Name& name : identifiers.names(code)) {
      if (const auto node = index.find_key(name.key)) {
        found = true;
        adds = adds || !listed[*node];
        listed[*node] = true;
        if (!row.second.empty()) {
          names.resize(listed.size());
          names[*node] = names[*node].empty() ? row.second : names[*node];
        }
      }
    }
    const auto describe = [&] { return identifiers.describe(code); };
    if (identifiers.names(code).empty()) {
      fates.unmatched.add(describe);
    } else if (!found) {
      fates.filtered.add([&] { return describe() + " fails `require:`"; });
    } else if (!adds) {
      fates.merged.add(describe);
    }
  }
  reading.summary.files.push_back(summarize(source, file, account, fates));
}

}  // namespace hgcn
