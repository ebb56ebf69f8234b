#include "io/records.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"

namespace hgcn {
namespace {

class FrameRecords : public Records {
 public:
  FrameRecords(std::shared_ptr<const Frame> frame, const std::string& frame_name,
               Checksum& checksum)
      : frame_(std::move(frame)), numbers_(frame_->columns.size()) {
    name = frame_name;
    for (const Column& column : frame_->columns) {
      const std::size_t size = std::max(column.numbers.size(), column.codes.size());
      const auto is_label = [&](int code) { return code < std::ssize(column.labels); };
      if ((!header.empty() && size != rows_) || !std::ranges::all_of(column.codes, is_label)) {
        throw InputError(fmt::format("{}: column '{}' does not fit the others", name, column.name));
      }
      rows_ = size;
      header.push_back(column.name);
      checksum.add(column.name).add_values(column.numbers).add_values(column.codes);
      for (const std::string& label : column.labels) {
        checksum.add(label).add("\n");
      }
    }
  }

  bool next(Record& record) override {
    if (row_ == rows_) {
      return false;
    }
    record.cells.resize(header.size());
    for (std::size_t i = 0; i < header.size(); ++i) {
      record.cells[i] = cell(frame_->columns[i], numbers_[i]);
    }
    record.line = ++row_;
    return true;
  }

 private:
  std::string_view cell(const Column& column, std::string& digits) const {
    if (column.codes.size() == rows_) {
      return column.codes[row_] < 0 ? std::string_view() : column.labels[column.codes[row_]];
    }
    digits.clear();
    if (!std::isnan(column.numbers[row_])) {
      fmt::format_to(std::back_inserter(digits), "{}", column.numbers[row_]);
    }
    return digits;
  }

  std::shared_ptr<const Frame> frame_;
  std::vector<std::string> numbers_;
  std::size_t rows_ = 0;
  std::size_t row_ = 0;
};

char separator_of(const Setting& given) {
  if (!given.given()) {
    return 0;
  }
  static const std::map<std::string, char> named = {
      {"tab", '\t'}, {"\\t", '\t'}, {"comma", ','}, {"semicolon", ';'}, {"space", ' '}};
  const std::string text = given.text();
  if (named.contains(text)) {
    return named.at(text);
  }
  if (text.size() != 1 || text.find_first_of("\"\r\n") == 0) {
    given.fail("expected tab, comma, semicolon, space or one character");
  }
  return text.front();
}

}  // namespace

std::unique_ptr<Records> stored_text_records(std::unique_ptr<Bytes> bytes, const std::string& name,
                                             const std::string& file_name, const Setting& source,
                                             bool one_column) {
  if (const Setting encoding = file_option(source, "encoding"); encoding.given()) {
    bytes = decode(std::move(bytes), encoding.text(), name);
  }
  std::filesystem::path path = lower_case(file_name);
  if (path.extension() == ".gz") {
    path.replace_extension();
  }
  return text_records(std::move(bytes), name,
                      {.extension = path.extension(),
                       .separator = separator_of(file_option(source, "separator")),
                       .one_column = one_column});
}

std::unique_ptr<Records> open_records(const Setting& source, const InputPlace& place,
                                      bool one_column, Checksum& checksum) {
  const std::string given = (source.is_map() ? source["file"] : source).text();
  if (const auto frame = place.frames.find(given); frame != place.frames.end()) {
    return std::make_unique<FrameRecords>(frame->second, given, checksum);
  }
  const std::filesystem::path file = place.folder / given;
  const std::string name = file.lexically_normal();
  if (std::error_code unknown; !std::filesystem::exists(file, unknown) && !unknown) {
    source.fail(fmt::format("there is no file '{}'", name));
  }
  auto stored = std::make_unique<FileBytes>(file, name, checksum);
  const std::string start = stored->start();
  if (start.starts_with("\xd0\xcf\x11\xe0")) {
    throw InputError(name + ": an .xls or password-protected workbook; save it as .xlsx or .csv");
  }
  if (start.starts_with("PK\x03\x04")) {
    constexpr std::size_t kChunk = std::size_t{1} << 16U;
    for (std::string chunk(kChunk, '\0'); stored->read(chunk) > 0;) {
      // libzip reads the file out of order, so the checksum needs this pass.
    }
#ifdef HGCN_WITH_ARCHIVES
    return archive_records(file, name, source, one_column);
#else
    throw InputError(name + ": this build reads no .zip or .xlsx files; unpack it or save as .csv");
#endif
  }
  std::unique_ptr<Bytes> bytes = std::move(stored);
  if (start.starts_with("\x1f\x8b")) {
    bytes = gunzip(std::move(bytes), name);
  }
  return stored_text_records(std::move(bytes), name, given, source, one_column);
}

}  // namespace hgcn
