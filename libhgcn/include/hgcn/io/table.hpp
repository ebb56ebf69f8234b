#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hgcn/core/context.hpp"
#include "hgcn/core/setting.hpp"
#include "hgcn/io/frame.hpp"

namespace hgcn {

struct PlainLines;

/// Where the names of inputs lead: to a frame, or else to a file relative to `folder`.
struct InputPlace {
  std::filesystem::path folder;
  Frames frames;
  Context context;
};

/// A column that a reader needs.
struct WantedColumn {
  /// What it holds, then other headers by which it is known when `columns:` is not given.
  std::vector<std::string> names;
  /// Whether it holds nodes, of the type `names[0]`.
  bool nodes = false;
  bool optional = false;
};

/// What a reader needs of a table.
struct TableRequest {
  std::vector<WantedColumn> columns;
  /// Whether all other columns follow these, as in a table of features.
  bool rest = false;
  /// Keys of the entry that name one more column each, such as `date`; those given come last.
  std::vector<std::string> column_keys;
  /// Keys of the entry that the reader itself handles.
  std::vector<std::string> other_keys;
  /// Whether a cell names a node that is known already. If it is set, rows make no nodes, so a
  /// first row that may be a header is safely read as data.
  std::function<bool(std::string_view cell)> is_known;
  /// Whether the first row is a header unless `header:` says otherwise.
  bool headed = false;

  std::int64_t required_columns() const;
};

/// A count of rows, and the first few of them in words.
struct Tally {
  static constexpr std::size_t kExamples = 3;

  std::int64_t count = 0;
  std::vector<std::string> examples;

  /// `describe()` runs only while examples are lacking.
  template <class Describe>
  void add(const Describe& describe) {
    ++count;
    if (examples.size() < kExamples) {
      std::string example = describe();
      if (std::ranges::count(examples, example) == 0) {
        examples.push_back(std::move(example));
      }
    }
  }
};

/// What a table held, once its last row has been read.
struct TableAccount {
  std::string checksum;
  std::int64_t rows = 0;
  /// The rows that `where:` left out, and repeats of the header.
  Tally filtered;
  /// How it was read: the header, the columns and the lines that are no rows.
  std::vector<std::string> notes;
};

/// An option of a file's entry, which is either a bare name or a map with `file`.
Setting file_option(const Setting& source, const std::string& key);

/// The one reader of tables: delimited text, FASTA, gzip, zip, workbooks and frames. It finds the
/// header and the wanted columns, and streams the rows that pass `where:`. Every fault is an
/// `InputError` with the file, line, cause and remedy.
class Table {
 public:
  /// `source` is a file's entry in a config. `place` must outlive the table.
  Table(const Setting& source, const TableRequest& request, const InputPlace& place);
  ~Table();

  /// Moves to the next row; false at the end. A table without rows is an error.
  bool next() {
    const bool more = next_ < batch_.size() || read_batch();
    if (more) {
      row_ = batch_[next_++];
    }
    return more;
  }

  /// What the library's own reader of large networks needs to take rows straight from the text.
  struct Shortcut {
    /// Null unless the next rows are lines of text, and `where:` has no say in them.
    PlainLines* lines;
    /// The cells of a line, and which of them each wanted column is.
    std::size_t cells;
    std::span<const std::size_t> positions;
    /// A row that has this in its first wanted column must be left to `next`, as must a blank one.
    std::string_view first_header;
  };
  Shortcut shortcut();
  /// Passes over lines that were taken that way, and counts them as rows.
  void skip(std::int64_t bytes, std::int64_t rows);

  /// How many columns were found: the wanted ones in order, then the rest, then `column_keys`.
  std::size_t width() const { return positions_.size(); }
  /// The column's header; empty if there is none.
  std::string_view header(std::size_t column) const;

  /// The cell as it stands, until `next`.
  std::string_view operator[](std::size_t column) const { return row_.cells[positions_[column]]; }
  /// The cell trimmed, and checked to be UTF-8.
  std::string_view text(std::size_t column) const;
  /// The cell as a finite number; nothing if the value is missing.
  std::optional<double> number(std::size_t column) const;

  const std::string& name() const;
  std::int64_t line() const { return row_.line; }
  /// Makes the header the current row, for a table whose headers are nodes. Before `next` only.
  void show_header();
  TableAccount account() const;

  /// Throws `InputError` with the file, the current line and the column.
  [[noreturn]] void fail(std::size_t column, const std::string& cause) const;

 private:
  class Reader;

  struct Row {
    const std::string_view* cells = nullptr;
    std::int64_t line = 0;
  };

  bool read_batch();

  Row row_;
  /// Rows come in batches, so that splitting and the caller's own work are each a tight loop.
  std::vector<Row> batch_;
  std::size_t next_ = 0;
  std::vector<std::size_t> positions_;
  std::unique_ptr<Reader> reader_;
};

}  // namespace hgcn
