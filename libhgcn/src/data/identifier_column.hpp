#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hgcn/data/identifiers.hpp"
#include "hgcn/data/summary.hpp"
#include "hgcn/io/table.hpp"

namespace hgcn {

/// Stands for no spelling, or no node.
inline constexpr Index kNoCode = -1;

/// What the readers of one study share.
struct Reading {
  InputPlace place;
  ReadSummary summary;
};

/// What became of the rows that a table passed on.
struct RowFates {
  Tally merged;
  Tally filtered;
  Tally unmatched;
  std::vector<std::string> notes;
};

/// A table's entry in the summary. Rows with no other fate are kept.
FileSummary summarize(const Setting& source, const std::string& file, const TableAccount& account,
                      const RowFates& fates);

/// An identifier as it was spelled, and its `identifier_key`.
struct Name {
  std::string spelling;
  std::string key;
};

/// Nodes without side data, from names that may repeat; a node's first spelling is kept.
Nodes make_nodes(const std::string& type, const std::vector<const Name*>& names);

/// Whether a miRNA's name also stands for the nodes of its relatives.
enum class Stems {
  Ignored,
  /// If it has no node of its own.
  WhereMissed,
  /// As above, and for any relative that the table does not name.
  Shared,
};

/// Which nodes each spelling of a column stands for.
struct Join {
  /// Spellings x nodes.
  Adjacency nodes;
  /// Says how many nodes were joined on their miRNA stem; empty if none was.
  std::string note;
};

/// The identifiers of one type in one table. Each distinct spelling gets a code, and is checked,
/// normalised and mapped once, however often it stands in the table.
class IdentifierColumn {
 public:
  /// `map` is the entry of a table that translates these identifiers, or is not given.
  IdentifierColumn(std::string type, const Setting& map, Reading& reading);

  /// The code of the current row's cell; `kNoCode` if it holds no identifier, which `fates` counts.
  Index read(const Table& table, std::size_t column, RowFates& fates) {
    const Index code = spellings_.find(table[column]);
    return code != TextCodes::kAbsent ? code : read_new(table, column, fates);
  }

  /// The cells that `read` has given a code.
  const TextCodes& spellings() const { return spellings_; }

  const std::string& type() const { return type_; }
  Index size() const { return spellings_.size(); }
  /// What the spelling stands for: itself, or whatever the map gives, which may be nothing.
  std::span<const Name> names(Index code) const;
  void add_all_names(std::vector<const Name*>& all) const;
  /// The spelling and the line where it first stands, for examples.
  std::string describe(Index code) const;
  std::string_view spelling(Index code) const { return written_[code].spelling; }
  const std::string& key(Index code) const { return written_[code].key; }

  Join join(const NodeIndex& index, Stems stems) const;

 private:
  Index read_new(const Table& table, std::size_t column, RowFates& fates);
  void read_map(const Setting& source);

  std::string type_;
  Reading& reading_;
  TextCodes spellings_;
  std::vector<Name> written_;
  std::vector<std::int64_t> first_lines_;
  std::size_t unchecked_bytes_ = 0;
  std::optional<std::map<std::string, std::vector<Name>>> map_;
  bool warned_of_dates_ = false;
};

/// The `map:` of a file's entry for one of its `types`; not given if it has none.
Setting map_of(const Setting& source, const std::vector<std::string>& types,
               const std::string& type);

}  // namespace hgcn
