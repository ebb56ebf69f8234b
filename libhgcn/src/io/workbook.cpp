#include <algorithm>
#include <chrono>
#include <cmath>
#include <deque>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pugixml.hpp>

#include "hgcn/core/error.hpp"
#include "hgcn/core/memory.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/cells.hpp"
#include "hgcn/io/limits.hpp"
#include "io/zip.hpp"

namespace hgcn {
namespace {

[[noreturn]] void fail_damaged(const std::string& name) {
  throw InputError(name + ": the workbook is damaged; open it in a spreadsheet and save it again");
}

/// Without its namespace prefix, which some writers give every element.
std::string_view local_name(std::string_view name) {
  return name.substr(name.find(':') + 1);
}

/// The elements called `tag` in one XML part of a workbook. They are parsed a batch at a time,
/// because a whole sheet's tree would take several times the memory of its text.
class Elements {
 public:
  Elements(const Zip& workbook, const std::string& part, std::string tag)
      : name_(workbook.name()), tag_(std::move(tag)) {
    if (workbook.contains(part)) {
      bytes_ = workbook.open(part);
    }
  }

  /// Empty at the end. It lasts until the next call.
  pugi::xml_node next() {
    do {
      element_ = element_ ? element_.next_sibling() : next_batch();
    } while (element_ ? local_name(element_.name()) != tag_ : bytes_ != nullptr);
    return element_;
  }

 private:
  /// The start of the first opening tag, and the end of the last whole element.
  std::pair<std::size_t, std::size_t> find_batch() const {
    std::size_t begin = std::string::npos;
    std::size_t end = 0;
    for (auto at = text_.find('<'); at != std::string::npos; at = text_.find('<', at)) {
      const std::size_t close = text_.find('>', at);
      if (close == std::string::npos) {
        return {std::min(begin, at), end};
      }
      const bool closing = text_[at + 1] == '/';
      const auto inside = std::string_view(text_).substr(0, close).substr(at + (closing ? 2 : 1));
      const auto name_end =
          std::ranges::find_if(inside, [](char c) { return c <= ' ' || c == '/'; });
      if (local_name({inside.begin(), name_end}) == tag_) {
        begin = std::min(begin, at);
        end = closing || inside.ends_with('/') ? close + 1 : end;
      }
      at = close;
    }
    return {begin, end};
  }

  pugi::xml_node next_batch() {
    constexpr std::size_t kChunk = std::size_t{1} << 18U;
    while (bytes_) {
      if (!bytes_->append_to(text_, std::max(kChunk, text_.size()))) {
        bytes_.reset();
      }
      const auto [begin, end] = find_batch();
      if (end > 0) {
        constexpr unsigned kOptions =
            pugi::parse_default | pugi::parse_fragment | pugi::parse_ws_pcdata_single;
        if (!batch_.load_buffer(&text_[begin], end - begin, kOptions, pugi::encoding_utf8)) {
          fail_damaged(name_);
        }
        text_.erase(0, end);
        return batch_.first_child();
      }
      text_.erase(0, begin);
      if ((!bytes_ && !text_.empty()) || std::ssize(text_) > limits::kRecordBytes) {
        fail_damaged(name_);
      }
    }
    return {};
  }

  std::string name_;
  std::string tag_;
  std::unique_ptr<Bytes> bytes_;
  std::string text_;
  pugi::xml_document batch_;
  pugi::xml_node element_;
};

pugi::xml_node child_of(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node child) { return local_name(child.name()) == name; });
}

/// A string is one `t`, or runs of formatted text that have one each.
std::string text_of(pugi::xml_node string) {
  std::string text = child_of(string, "t").child_value();
  for (const pugi::xml_node run : string.children()) {
    if (local_name(run.name()) == "r") {
      text += child_of(run, "t").child_value();
    }
  }
  return text;
}

bool is_date_format(std::string_view code) {
  bool literal = false;
  for (const char letter : lower_case(code)) {
    literal ^= letter == '"' || letter == '[' || letter == ']';
    if (!literal && (letter == 'y' || letter == 'd')) {
      return true;
    }
  }
  return false;
}

/// For each cell style, whether it shows a number as a date.
std::vector<bool> date_styles(const Zip& workbook) {
  constexpr int kBuiltInDates[] = {14, 15, 16, 17, 22};
  std::map<int, bool> is_date;
  for (const int format : kBuiltInDates) {
    is_date[format] = true;
  }
  Elements formats(workbook, "xl/styles.xml", "numFmts");
  for (const pugi::xml_node format : formats.next().children()) {
    is_date[format.attribute("numFmtId").as_int()] =
        is_date_format(format.attribute("formatCode").value());
  }
  std::vector<bool> styles;
  Elements cell_formats(workbook, "xl/styles.xml", "cellXfs");
  for (const pugi::xml_node style : cell_formats.next().children()) {
    styles.push_back(is_date[style.attribute("numFmtId").as_int()]);
  }
  return styles;
}

class SheetRecords : public Records {
 public:
  SheetRecords(const Zip& workbook, const std::string& part)
      : rows_(workbook, part, "row"), date_styles_(date_styles(workbook)) {
    using std::chrono::year;
    Elements properties(workbook, "xl/workbook.xml", "workbookPr");
    epoch_ = properties.next().attribute("date1904").as_bool() ? year(1904) / 1 / 1
                                                               : year(1899) / 12 / 30;
    Elements strings(workbook, "xl/sharedStrings.xml", "si");
    constexpr double kBytesBetweenChecks = 1 << 26;
    double bytes = 0;
    while (const pugi::xml_node string = strings.next()) {
      bytes += strings_.emplace_back(text_of(string)).size() + 2 * sizeof(std::string);
      if (bytes > kBytesBetweenChecks) {
        require_memory(2 * std::exchange(bytes, 0) + strings_.size() * sizeof(std::string),
                       "reading the rest of " + workbook.name(), "save the sheet as .csv");
      }
    }
  }

  bool next(Record& record) override {
    const pugi::xml_node row = rows_.next();
    if (!row) {
      return false;
    }
    line_ = row.attribute("r").as_uint(line_ + 1);
    record.cells.assign(1, {});
    computed_.clear();
    std::size_t column = 0;
    for (const pugi::xml_node cell : row.children()) {
      column = column_of(cell, column);
      if (const std::string_view value = value_of(cell); !value.empty()) {
        record.cells.resize(std::max(record.cells.size(), column));
        record.cells[column - 1] = value;
      }
    }
    // Empty cells are not stored, so a row is as wide as the widest so far.
    width_ = std::max(width_, record.cells.size());
    record.cells.resize(width_);
    record.line = line_;
    record.comment = record.cells[0].starts_with('#') && !is_missing(record.cells[0]);
    return true;
  }

 private:
  /// Counted from 1: "AB7" is 28.
  std::size_t column_of(pugi::xml_node cell, std::size_t previous) const {
    constexpr std::size_t kLastColumn = 16384;
    constexpr std::size_t kLetters = 26;
    std::size_t column = 0;
    for (const char* at = cell.attribute("r").value(); *at >= 'A' && *at <= 'Z'; ++at) {
      column = std::min(column * kLetters + (*at - 'A' + 1), kLastColumn + 1);
    }
    column = column == 0 ? previous + 1 : column;
    if (column > kLastColumn) {
      fail_damaged(name);
    }
    return column;
  }

  std::string_view value_of(pugi::xml_node cell) {
    const std::string_view type = cell.attribute("t").value();
    const std::string_view value = child_of(cell, "v").child_value();
    if (type == "inlineStr") {
      return computed_.emplace_back(text_of(child_of(cell, "is")));
    }
    if (type == "s" && !value.empty()) {
      const std::int64_t index = parse_integer(value).value_or(-1);
      if (index < 0 || index >= std::ssize(strings_)) {
        fail_damaged(name);
      }
      return strings_[index];
    }
    const auto number = type.empty() || type == "n" ? parse_number(value) : std::nullopt;
    if (!number) {
      return value;
    }
    constexpr double kLastDay = 2958465;
    const std::size_t style = cell.attribute("s").as_uint();
    if (style < date_styles_.size() && date_styles_[style] && *number >= 0 && *number <= kLastDay) {
      const std::chrono::year_month_day day = epoch_ + std::chrono::days(static_cast<int>(*number));
      return computed_.emplace_back(fmt::format("{}-{:02}-{:02}", static_cast<int>(day.year()),
                                                static_cast<unsigned>(day.month()),
                                                static_cast<unsigned>(day.day())));
    }
    // A sheet may store 100507436 as 1.00507436E8, with no digit lost.
    return computed_.emplace_back(fmt::format("{}", *number));
  }

  Elements rows_;
  std::vector<bool> date_styles_;
  std::chrono::sys_days epoch_;
  std::vector<std::string> strings_;
  std::deque<std::string> computed_;
  std::size_t width_ = 0;
  std::int64_t line_ = 0;
};

struct Sheet {
  std::string name;
  std::string part;
  bool visible = true;
};

/// Whether a row has `cells` with values; a sheet of notes has only one in each.
bool holds_data(const Zip& workbook, const Sheet& sheet, int cells) {
  Elements rows(workbook, sheet.part, "row");
  while (const pugi::xml_node row = rows.next()) {
    const auto is_filled = [](pugi::xml_node cell) { return !cell.first_child().empty(); };
    if (std::count_if(row.begin(), row.end(), is_filled) >= cells) {
      return true;
    }
  }
  return false;
}

std::vector<Sheet> sheets_of(const Zip& workbook) {
  std::map<std::string, std::string> parts;
  Elements relations(workbook, "xl/_rels/workbook.xml.rels", "Relationship");
  while (const pugi::xml_node relation = relations.next()) {
    const std::string target = relation.attribute("Target").value();
    parts[relation.attribute("Id").value()] =
        target.starts_with('/') ? target.substr(1) : "xl/" + target;
  }
  std::vector<Sheet> sheets;
  Elements listed(workbook, "xl/workbook.xml", "sheet");
  while (const pugi::xml_node sheet = listed.next()) {
    const auto id = sheet.find_attribute([](auto key) { return local_name(key.name()) == "id"; });
    sheets.push_back(
        {printable(sheet.attribute("name").value()), parts[id.value()],
         std::string_view(sheet.attribute("state").as_string("visible")) == "visible"});
  }
  return sheets;
}

}  // namespace

std::unique_ptr<Records> sheet_records(const Zip& workbook, const Setting& sheet, bool one_column) {
  std::vector<Sheet> sheets = sheets_of(workbook);
  if (!sheet.given()) {
    std::erase_if(sheets, [&](const Sheet& other) {
      return !other.visible || !holds_data(workbook, other, one_column ? 1 : 2);
    });
  }
  if (sheets.empty()) {
    throw InputError(workbook.name() + ": no sheet holds a table; download or save it again");
  }
  std::vector<std::string> names(sheets.size());
  std::ranges::transform(sheets, names.begin(), &Sheet::name);
  if (!sheet.given() && sheets.size() > 1) {
    throw InputError(fmt::format("{}: several sheets hold data; choose one with `sheet:`: {}",
                                 workbook.name(), fmt::join(names, ", ")));
  }
  const std::string wanted = sheet.given() ? sheet.text() : names.front();
  auto chosen = std::ranges::find(names, lower_case(wanted), lower_case) - names.begin();
  if (chosen == std::ssize(names)) {
    chosen = std::max<std::int64_t>(parse_integer(wanted).value_or(0), 0) - 1;
  }
  if (chosen < 0 || chosen >= std::ssize(names)) {
    sheet.fail(fmt::format("{} has no such sheet; {}", workbook.name(), suggest(wanted, names)));
  }
  auto records = std::make_unique<SheetRecords>(workbook, sheets[chosen].part);
  records->name = fmt::format("{}[{}]", workbook.name(), names[chosen]);
  return records;
}

}  // namespace hgcn
