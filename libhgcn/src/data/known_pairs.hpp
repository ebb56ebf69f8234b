#pragma once

#include <span>
#include <vector>

#include "hgcn/data/text_codes.hpp"
#include "hgcn/io/table.hpp"

namespace hgcn {

/// The fast way through a large list of pairs. All threads look ahead in the text for runs of plain
/// lines whose two spellings have been met before. The lines between the runs are left to the
/// table, so everything that is new, odd or wrong is still met in order, and in one place.
class KnownPairs {
 public:
  /// The spellings of the table's first two columns, which may grow between calls.
  KnownPairs(Table& table, const TextCodes& first, const TextCodes& second)
      : table_(table), first_(first), second_(second) {}

  /// Moves the table past the run that starts at its next line, if any, and gives its codes.
  std::span<const Pair> take();

 private:
  struct Run {
    /// Places in the whole text.
    std::int64_t begin;
    std::int64_t end;
    std::span<const Pair> pairs;
  };
  struct Piece {
    std::vector<Run> runs;
    std::vector<Pair> pairs;
  };

  void look_ahead(const Table::Shortcut& text);
  template <bool kOnlyPair>
  void scan(const Table::Shortcut& text, std::size_t begin, std::size_t end, Piece& piece) const;

  Table& table_;
  const TextCodes& first_;
  const TextCodes& second_;
  std::vector<Piece> pieces_;
  /// Those of all pieces that are still to come, the next one last.
  std::vector<Run> runs_;
  std::int64_t scanned_ = 0;
};

}  // namespace hgcn
