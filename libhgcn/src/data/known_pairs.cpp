#include "data/known_pairs.hpp"

#include <algorithm>

#include "hgcn/core/parallel.hpp"
#include "io/plain_lines.hpp"

namespace hgcn {

std::span<const Pair> KnownPairs::take() {
  const Table::Shortcut text = table_.shortcut();
  if (text.lines == nullptr) {
    return {};
  }
  const std::int64_t place = text.lines->place();
  if (place >= scanned_) {
    look_ahead(text);
  }
  // A quoted cell of several lines may have led the table past the start of a run.
  while (!runs_.empty() && runs_.back().begin < place) {
    runs_.pop_back();
  }
  if (runs_.empty() || runs_.back().begin > place) {
    return {};
  }
  const Run& run = runs_.back();
  table_.skip(run.end - run.begin, std::ssize(run.pairs));
  return run.pairs;
}

void KnownPairs::look_ahead(const Table::Shortcut& text) {
  // A spelling that is new anywhere in the window breaks a run wherever it stands. They get rarer
  // as the file goes on, so the window grows.
  constexpr std::int64_t kWindowsSoFar = 24;
  constexpr std::size_t kPieceBytes = 1 << 13;
  const PlainLines& lines = *text.lines;
  const std::size_t end = lines.line_after(lines.cursor.at + (lines.place() / kWindowsSoFar));
  std::vector<std::size_t> cuts = {lines.cursor.at};
  while (cuts.back() < end) {
    cuts.push_back(std::min(end, lines.line_after(cuts.back() + kPieceBytes)));
  }
  const std::size_t count = cuts.size() - 1;
  pieces_.resize(std::max(pieces_.size(), count));
  const bool only_pair = text.cells == 2 && text.positions[0] < text.positions[1];
  parallel_for(static_cast<std::int64_t>(count), [&](std::int64_t i) {
    only_pair ? scan<true>(text, cuts[i], cuts[i + 1], pieces_[i])
              : scan<false>(text, cuts[i], cuts[i + 1], pieces_[i]);
  });
  runs_.clear();
  for (std::size_t i = count; i-- > 0;) {
    runs_.insert(runs_.end(), pieces_[i].runs.rbegin(), pieces_[i].runs.rend());
  }
  scanned_ = lines.dropped + static_cast<std::int64_t>(end);
}

template <bool kOnlyPair>
void KnownPairs::scan(const Table::Shortcut& text, std::size_t begin, std::size_t end,
                      Piece& piece) const {
  PlainLines lines = *text.lines;
  lines.end = end;
  // Two cells at fixed places can stay in registers.
  std::conditional_t<kOnlyPair, std::array<std::string_view, 2>, std::vector<std::string_view>>
      cells;
  if constexpr (!kOnlyPair) {
    cells.resize(text.cells);
  }
  const auto place = [line = std::span(cells)](std::size_t /*row*/) { return line; };
  const std::string_view& row = cells[kOnlyPair ? 0 : text.positions[0]];
  const std::string_view& column = cells[kOnlyPair ? 1 : text.positions[1]];
  const Index header = first_.find(text.first_header);
  piece.runs.clear();
  // A line has a byte after each cell, and the last line that is tried may be too short.
  const std::size_t most = 1 + ((end - begin) / text.cells);
  piece.pairs.resize(std::max(piece.pairs.size(), most));

  Pair* pairs = piece.pairs.data();
  for (std::size_t at = begin; at < end; at = lines.line_after(lines.cursor.at)) {
    lines.cursor.seek(at);
    const std::int64_t start = lines.place();
    const std::size_t count = lines.read_while(most, place, [&, pairs](std::size_t i) {
      const Pair pair = pairs[i] = {first_.find_padded(row), second_.find_padded(column)};
      return (pair.row | pair.column) >= 0 && pair.row != header;
    });
    if (count > 0) {
      piece.runs.push_back({start, lines.place(), {pairs, count}});
      pairs += count;
    }
  }
}

}  // namespace hgcn
