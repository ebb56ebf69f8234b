#include "hgcn/io/table_writer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "hgcn/core/parallel.hpp"
#include "hgcn/io/cells.hpp"
#include "hgcn/io/files.hpp"

namespace hgcn {
namespace {

std::int64_t rows_of(const Frame& frame) {
  return frame.columns.empty()
             ? 0
             : std::max(frame.columns[0].numbers.size(), frame.columns[0].codes.size());
}

bool is_whole(double value) {
  constexpr double kLargestExact = 0x1p53;
  return std::abs(value) <= kLargestExact && value == static_cast<std::int64_t>(value);
}

void append_number(std::string& text, double value) {
  if (std::isnan(value)) {
    return;
  }
  constexpr std::size_t kLongestNumber = 32;
  std::array<char, kLongestNumber> digits{};
  const auto print = [&](auto number) {
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  };
  if (is_whole(value)) {
    print(static_cast<std::int64_t>(value));
  } else if (std::abs(value) <= std::numeric_limits<float>::max() &&
             static_cast<float>(value) == value) {
    print(static_cast<float>(value));
  } else {
    print(value);
  }
}

/// `cells` are each column's labels as they are to be written.
void append_rows(std::string& text, const Frame& frame,
                 const std::vector<std::vector<std::string>>& cells, std::int64_t begin,
                 std::int64_t end) {
  for (std::int64_t row = begin; row < end; ++row) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const Column& column = frame.columns[i];
      if (column.codes.empty()) {
        append_number(text, column.numbers[row]);
      } else if (column.codes[row] >= 0) {
        text += cells[i][column.codes[row]];
      }
      text += '\t';
    }
    text.back() = '\n';
  }
}

/// The header and the cells of a column, without any character that would move a terminal's cursor.
std::vector<std::string> shown_cells(const Column& column, int decimals) {
  std::vector<std::string> cells = {column.name};
  for (const std::int32_t code : column.codes) {
    cells.push_back(code < 0 ? "" : column.labels[code]);
  }
  for (std::string& cell : cells) {
    std::ranges::replace_if(cell, [](unsigned char letter) { return letter < ' '; }, ' ');
  }
  const bool whole =
      std::ranges::all_of(column.numbers, [](double x) { return std::isnan(x) || is_whole(x); });
  for (const double value : column.numbers) {
    cells.push_back(std::isnan(value) ? "" : fmt::format("{:.{}f}", value, whole ? 0 : decimals));
  }
  return cells;
}

}  // namespace

std::size_t characters(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0U) != 0x80U; });
}

std::string tsv_cell(std::string_view text) {
  std::string cell = needs_guard(text) ? "'" : "";
  if (!text.starts_with('#') && text.find_first_of("\t\r\n\"") == std::string_view::npos) {
    return cell.append(text);
  }
  for (const char letter : text) {
    cell.append(letter == '"' ? 2 : 1, letter);
  }
  return '"' + cell + '"';
}

void TsvWriter::write(const Frame& block) {
  std::string header;
  std::vector<std::vector<std::string>> cells;
  for (const Column& column : block.columns) {
    header += (cells.empty() ? "" : "\t") + tsv_cell(column.name);
    std::ranges::transform(column.labels, std::back_inserter(cells.emplace_back()), tsv_cell);
  }
  if (!headed_) {
    sink_(header + '\n');
    headed_ = true;
  }
  constexpr std::int64_t kCellsInPiece = 1 << 15;
  constexpr std::int64_t kPiecesAtOnce = 32;
  const std::int64_t piece_rows = 1 + kCellsInPiece / (1 + std::ssize(cells));
  const std::int64_t rows = rows_of(block);
  std::vector<std::string> pieces(kPiecesAtOnce);
  for (std::int64_t first = 0; first < rows; first += kPiecesAtOnce * piece_rows) {
    std::ranges::for_each(pieces, [](std::string& piece) { piece.clear(); });
    parallel_blocks(std::min(rows - first, kPiecesAtOnce * piece_rows), piece_rows,
                    [&](std::int64_t begin, std::int64_t end) {
                      // Neighbouring strings share a cache line, so each thread works on its own.
                      std::string text = std::move(pieces[begin / piece_rows]);
                      append_rows(text, block, cells, first + begin, first + end);
                      pieces[begin / piece_rows] = std::move(text);
                    });
    for (const std::string& piece : pieces) {
      if (!piece.empty()) {
        sink_(piece);
      }
    }
  }
}

std::string to_tsv(const Frame& frame) {
  std::string text;
  TsvWriter([&](std::string_view piece) { text += piece; }).write(frame);
  return text;
}

void save_tsv(const Frame& frame, const std::filesystem::path& file) {
  AtomicFile output(file);
  TsvWriter([&](std::string_view piece) { output.write(piece); }).write(frame);
  output.commit();
}

std::string format_table(const Frame& frame, int decimals) {
  std::vector<std::string> lines(rows_of(frame) + 1);
  for (const Column& column : frame.columns) {
    const std::vector<std::string> cells = shown_cells(column, decimals);
    const std::size_t width = characters(*std::ranges::max_element(cells, {}, characters));
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string padding(width - characters(cells[i]), ' ');
      lines[i] += (column.numbers.empty() ? cells[i] + padding : padding + cells[i]) + "  ";
    }
  }
  std::string text;
  for (const std::string& line : lines) {
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace hgcn
