#include "data/identifier_column.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hgcn/core/memory.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/cells.hpp"
#include "hgcn/io/limits.hpp"

namespace hgcn {

FileSummary summarize(const Setting& source, const std::string& file, const TableAccount& account,
                      const RowFates& fates) {
  constexpr std::string_view kSection = "data.";
  const std::string& path = source.path();
  FileSummary summary{.role = path.substr(path.starts_with(kSection) ? kSection.size() : 0),
                      .file = file,
                      .checksum = account.checksum,
                      .rows = account.rows,
                      .merged = fates.merged.count,
                      .filtered = account.filtered.count + fates.filtered.count,
                      .unmatched = fates.unmatched.count,
                      .merged_examples = fates.merged.examples,
                      .filtered_examples = account.filtered.examples,
                      .unmatched_examples = fates.unmatched.examples,
                      .notes = account.notes};
  summary.kept = summary.rows - summary.merged - summary.filtered - summary.unmatched;
  std::ranges::copy(fates.filtered.examples, std::back_inserter(summary.filtered_examples));
  std::ranges::copy_if(fates.notes, std::back_inserter(summary.notes),
                       [](const std::string& note) { return !note.empty(); });
  return summary;
}

Nodes make_nodes(const std::string& type, const std::vector<const Name*>& names) {
  // Most keys differ in their first bytes, which compare far faster as one number.
  std::vector<std::pair<std::uint64_t, const Name*>> order;
  order.reserve(names.size());
  for (const Name* name : names) {
    std::uint64_t start = 0;
    for (std::size_t i = 0; i < sizeof start; ++i) {
      start = start << 8U | static_cast<unsigned char>(i < name->key.size() ? name->key[i] : 0);
    }
    order.emplace_back(start, name);
  }
  std::ranges::stable_sort(order, [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : a.second->key < b.second->key;
  });
  Nodes nodes{.type = type};
  nodes.ids.reserve(names.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i == 0 || order[i].first != order[i - 1].first ||
        order[i].second->key != order[i - 1].second->key) {
      nodes.ids.push_back(order[i].second->spelling);
    }
  }
  return nodes;
}

IdentifierColumn::IdentifierColumn(std::string type, const Setting& map, Reading& reading)
    : type_(std::move(type)), reading_(reading) {
  if (map.given()) {
    read_map(map);
  }
}

void IdentifierColumn::read_map(const Setting& source) {
  Table table(source,
              {.columns = {{.names = {"identifier to translate", "from"}},
                           {.names = {"translation", "to"}}}},
              reading_.place);
  IdentifierColumn from(type_, {}, reading_);
  IdentifierColumn to(type_, {}, reading_);
  std::set<std::pair<std::string, std::string>> seen;
  RowFates fates;
  map_.emplace();
  while (table.next()) {
    const Index old_name = from.read(table, 0, fates);
    const Index new_name = old_name == kNoCode ? kNoCode : to.read(table, 1, fates);
    if (new_name == kNoCode) {
      continue;
    }
    if (seen.emplace(from.key(old_name), to.key(new_name)).second) {
      (*map_)[from.key(old_name)].push_back(to.written_[new_name]);
    } else {
      fates.merged.add([&] { return from.describe(old_name); });
    }
  }
  reading_.summary.files.push_back(summarize(source, table.name(), table.account(), fates));
}

Index IdentifierColumn::read_new(const Table& table, std::size_t column, RowFates& fates) {
  const std::string_view spelling = unguarded(table.text(column));
  std::string key = identifier_key(spelling);
  const IdentifierFault fault = identifier_fault(key);
  if (fault == IdentifierFault::Rounded) {
    table.fail(column, fmt::format("'{}' is an identifier that a spreadsheet rounded; take the "
                                   "original file, or export the column as text",
                                   printable(spelling)));
  }
  if (spelling.find_first_of("\r\n") != std::string_view::npos) {
    table.fail(column, fmt::format("the identifier '{}' runs over several lines; look for a stray "
                                   "quote",
                                   printable(spelling)));
  }
  if (fault == IdentifierFault::Date && !std::exchange(warned_of_dates_, true)) {
    reading_.summary.warnings.push_back(fmt::format(
        "{}:{}: '{}' looks like a name that a spreadsheet turned into a date. Rows with such names "
        "are left out; restore them from the original file.",
        table.name(), table.line(), printable(spelling)));
  }
  if (fault != IdentifierFault::None) {
    fates.filtered.add([&] {
      return fault == IdentifierFault::Date
                 ? fmt::format("line {}: '{}' is a date", table.line(), printable(spelling))
                 : fmt::format("line {}: no {}", table.line(), type_);
    });
    return kNoCode;
  }
  if (size() == limits::kIdentifiers) {
    table.fail(column,
               fmt::format("more distinct identifiers than the limit of {}; keep fewer rows "
                           "with `where:`",
                           with_commas(limits::kIdentifiers)));
  }
  // Growing doubles the tables for a moment, and the nodes that are made of them come on top.
  constexpr std::size_t kBytesPerName = 256;
  constexpr std::size_t kBytesBetweenChecks = std::size_t{32} << 20U;
  unchecked_bytes_ += kBytesPerName + 4 * table[column].size();
  if (unchecked_bytes_ > kBytesBetweenChecks) {
    require_memory(std::exchange(unchecked_bytes_, 0) + 2.0 * kBytesPerName * size(),
                   fmt::format("{}:{}: reading on after {} distinct identifiers", table.name(),
                               table.line(), with_commas(size())),
                   "check `columns:`, or keep fewer rows with `where:`");
  }
  written_.push_back({std::string(spelling), std::move(key)});
  first_lines_.push_back(table.line());
  return spellings_.add(table[column]);
}

std::span<const Name> IdentifierColumn::names(Index code) const {
  if (!map_) {
    return {&written_[code], 1};
  }
  const auto found = map_->find(key(code));
  return found == map_->end() ? std::span<const Name>() : found->second;
}

void IdentifierColumn::add_all_names(std::vector<const Name*>& all) const {
  for (Index code = 0; code < size(); ++code) {
    for (const Name& name : names(code)) {
      all.push_back(&name);
    }
  }
}

std::string IdentifierColumn::describe(Index code) const {
  return fmt::format("line {}: {}{}", first_lines_[code], printable(spelling(code)),
                     names(code).empty() ? " is not in the map" : "");
}

Join IdentifierColumn::join(const NodeIndex& index, Stems stems) const {
  const Nodes& nodes = index.nodes();
  std::vector<Pair> matches;
  std::vector<bool> named(nodes.size());
  std::vector<std::pair<Pair, bool>> relatives;
  for (Index code = 0; code < size(); ++code) {
    for (const Name& name : names(code)) {
      const auto node = index.find_key(name.key);
      if (node) {
        matches.push_back({code, *node});
        named[*node] = true;
      }
      if (stems == Stems::Ignored) {
        continue;
      }
      for (const Index relative : index.relatives(name.key)) {
        relatives.emplace_back(Pair{code, relative}, node.has_value());
      }
    }
  }
  std::set<Index> joined;
  std::string example;
  for (const auto& [match, has_own_node] : relatives) {
    if (!has_own_node || (stems == Stems::Shared && !named[match.column])) {
      matches.push_back(match);
      if (joined.insert(match.column).second && example.empty()) {
        example = fmt::format("{} to {}", printable(spelling(match.row)),
                              printable(nodes.ids[match.column]));
      }
    }
  }
  return {Adjacency(matches, size(), nodes.size()),
          joined.empty() ? ""
                         : fmt::format("joined on the miRNA stem to {} nodes, such as {}",
                                       with_commas(std::ssize(joined)), example)};
}

Setting map_of(const Setting& source, const std::vector<std::string>& types,
               const std::string& type) {
  Setting map = file_option(source, "map");
  if (!map.given() || (map.is_map() && !map["file"].given())) {
    map.allow_keys(types);
    return map[type];
  }
  if (types.front() != types.back()) {
    map.fail(fmt::format("say which identifiers it translates, as in `map: {{{}: FILE}}`",
                         types.back()));
  }
  return map;
}

}  // namespace hgcn
