#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hgcn/io/table.hpp"
#include "io/bytes.hpp"
#include "io/plain_lines.hpp"

namespace hgcn {

/// One row as it stands in the file.
struct Record {
  std::vector<std::string_view> cells;
  std::int64_t line = 0;
  bool comment = false;
};

/// The rows of a file of any format, before anything is known of headers or columns.
class Records {
 public:
  virtual ~Records() = default;
  /// False at the end. The cells last until the next call.
  virtual bool next(Record& record) = 0;
  /// A faster way to the next rows, for delimited text; otherwise null.
  virtual PlainLines* plain_lines() { return nullptr; }

  /// What messages call the input.
  std::string name;
  /// The columns, if the format itself names them.
  std::vector<std::string> header;
  /// What stands between cells; 0 unless the input is delimited text.
  char separator = 0;
};

/// How to read a file; `open_records` takes these from its config entry.
struct TextFormat {
  /// In lower case, without any `.gz`.
  std::string extension;
  /// 0 to work it out.
  char separator = 0;
  /// Whether a single column would do, so that the file may have no separator at all.
  bool one_column = false;
};

/// Opens the file or frame that `source` names. `checksum` is whole after the last record.
std::unique_ptr<Records> open_records(const Setting& source, const InputPlace& place,
                                      bool one_column, Checksum& checksum);

/// Delimited text or, if it starts with `>`, FASTA entries as id, sequence and description.
std::unique_ptr<Records> text_records(std::unique_ptr<Bytes> bytes, const std::string& name,
                                      const TextFormat& format);

/// FASTA entries from `lines`, whose records are whole lines.
std::unique_ptr<Records> fasta_records(std::unique_ptr<Records> lines);

/// A sheet of a workbook, or a text file in a zip archive.
std::unique_ptr<Records> archive_records(const std::filesystem::path& file, const std::string& name,
                                         const Setting& source, bool one_column);

/// `text_records` after decoding, as `source` and `file_name` ask.
std::unique_ptr<Records> stored_text_records(std::unique_ptr<Bytes> bytes, const std::string& name,
                                             const std::string& file_name, const Setting& source,
                                             bool one_column);

}  // namespace hgcn
