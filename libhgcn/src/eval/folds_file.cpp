#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/data/identifiers.hpp"
#include "hgcn/eval/splits.hpp"
#include "hgcn/io/cells.hpp"
#include "hgcn/io/table.hpp"
#include "hgcn/io/table_writer.hpp"

namespace hgcn {
namespace {

/// Why a link is held out: the values of the column `held_out`.
enum Reason : std::int32_t { Link, LaterLink, WholeRow, WholeColumn, Validation };

constexpr std::size_t kFoldColumn = 2;

std::vector<std::string> reason_names(const Study& study) {
  return {"link", "later link", "whole " + study.nodes(Side::Rows).type,
          "whole " + study.nodes(Side::Columns).type, "validation link"};
}

Reason reason_of(const Fold& fold) {
  if (fold.whole_nodes) {
    return *fold.whole_nodes == Side::Rows ? WholeRow : WholeColumn;
  }
  return fold.later ? LaterLink : Link;
}

class FoldReader {
 public:
  FoldReader(const Study& study, const std::filesystem::path& file)
      : study_(study),
        reasons_(reason_names(study)),
        rows_(study.nodes(Side::Rows)),
        columns_(study.nodes(Side::Columns)),
        table_(
            Json(file.string()),
            {.columns = {{{rows_.nodes().type}, true}, {{columns_.nodes().type}, true}, {{"fold"}}},
             .rest = true,
             .headed = true},
            place_),
        repeat_column_(further_column("repeat")),
        reason_column_(further_column("held_out")) {}

  std::vector<Fold> read() {
    while (table_.next()) {
      read_row();
    }
    std::vector<Fold> folds;
    for (auto& [key, fold] : folds_) {
      std::tie(fold.repeat, fold.number) = key;
      finish(fold);
      folds.push_back(std::move(fold));
    }
    return folds;
  }

 private:
  std::optional<std::size_t> further_column(std::string_view name) const {
    for (std::size_t column = kFoldColumn + 1; column < table_.width(); ++column) {
      if (lower_case(trim(table_.header(column))) == name) {
        return column;
      }
    }
    return std::nullopt;
  }

  Index node(const NodeIndex& index, std::size_t column) const {
    const std::string_view text = table_.text(column);
    const std::optional<Index> found = index.find(text);
    if (!found) {
      table_.fail(column, index.why_not(text));
    }
    return *found;
  }

  int counter(std::size_t column) const {
    const double value = table_.number(column).value_or(-1);
    if (value < 0 || value > std::numeric_limits<int>::max() || value != static_cast<int>(value)) {
      table_.fail(column, "expected a whole number, 0 or more");
    }
    return static_cast<int>(value);
  }

  Reason reason() const {
    if (!reason_column_) {
      return Link;
    }
    const std::string_view text = table_.text(*reason_column_);
    const auto found = std::ranges::find(reasons_, text);
    if (found == reasons_.end()) {
      table_.fail(*reason_column_,
                  fmt::format("unknown value '{}'; {}", printable(text), suggest(text, reasons_)));
    }
    return static_cast<Reason>(found - reasons_.begin());
  }

  void read_row() {
    const Pair link{node(rows_, 0), node(columns_, 1)};
    if (!study_.linked(link)) {
      table_.fail(1, "this pair is not a link of the study, so it cannot be held out");
    }
    Fold& fold = folds_[{repeat_column_ ? counter(*repeat_column_) : 1, counter(kFoldColumn)}];
    const Reason why = reason();
    if (why != Validation && why != test_reason_.value_or(why)) {
      table_.fail(*reason_column_, fmt::format("earlier rows say '{}', and a file holds one kind "
                                               "of split",
                                               reasons_[*test_reason_]));
    }
    if (why != Validation) {
      test_reason_ = why;
    }
    (why == Validation ? fold.validation : fold.test).push_back(link);
  }

  void finish(Fold& fold) const {
    for (std::vector<Pair>* links : {&fold.test, &fold.validation}) {
      std::ranges::sort(*links);
      links->erase(std::ranges::unique(*links).begin(), links->end());
    }
    fold.later = test_reason_ == LaterLink;
    if (test_reason_ == WholeRow || test_reason_ == WholeColumn) {
      fold.whole_nodes = test_reason_ == WholeRow ? Side::Rows : Side::Columns;
      check_whole(fold, *fold.whole_nodes);
    }
    for (const Pair link : fold.validation) {
      if (std::ranges::binary_search(fold.test, link)) {
        fail(fold, "lists a link both for the test and for validation");
      }
    }
  }

  void check_whole(const Fold& fold, Side side) const {
    const Study training = training_study(study_, fold);
    for (const Pair link : fold.test) {
      if (training.partners(side).degree(end_of(link, side)) > 0) {
        fail(fold, fmt::format("holds out the whole of '{}', but lacks some of its links",
                               study_.nodes(side).ids[end_of(link, side)]));
      }
    }
  }

  [[noreturn]] void fail(const Fold& fold, const std::string& cause) const {
    throw InputError(
        fmt::format("{}: fold {} of repeat {} {}", table_.name(), fold.number, fold.repeat, cause));
  }

  const Study& study_;
  std::vector<std::string> reasons_;
  NodeIndex rows_;
  NodeIndex columns_;
  InputPlace place_;
  Table table_;
  std::optional<std::size_t> repeat_column_;
  std::optional<std::size_t> reason_column_;
  std::optional<Reason> test_reason_;
  std::map<std::pair<int, int>, Fold> folds_;
};

}  // namespace

std::string format_folds(const Study& study, const std::vector<Fold>& folds) {
  const Nodes& rows = study.nodes(Side::Rows);
  const Nodes& columns = study.nodes(Side::Columns);
  Frame frame{{{.name = rows.type, .labels = rows.ids},
               {.name = columns.type, .labels = columns.ids},
               {.name = "repeat"},
               {.name = "fold"},
               {.name = "held_out", .labels = reason_names(study)}}};
  const auto add = [&](const Fold& fold, const std::vector<Pair>& links, Reason reason) {
    for (const Pair link : links) {
      frame.columns[0].codes.push_back(link.row);
      frame.columns[1].codes.push_back(link.column);
      frame.columns[2].numbers.push_back(fold.repeat);
      frame.columns[3].numbers.push_back(fold.number);
      frame.columns[4].codes.push_back(reason);
    }
  };
  for (const Fold& fold : folds) {
    add(fold, fold.test, reason_of(fold));
    add(fold, fold.validation, Validation);
  }
  return to_tsv(frame);
}

std::vector<Fold> read_folds(const Study& study, const std::filesystem::path& file) {
  return FoldReader(study, file).read();
}

}  // namespace hgcn
