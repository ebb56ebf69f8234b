#include <fmt/format.h>

#include "hgcn/core/error.hpp"
#include "hgcn/io/cells.hpp"
#include "hgcn/io/limits.hpp"
#include "io/records.hpp"

namespace hgcn {
namespace {

class FastaRecords : public Records {
 public:
  explicit FastaRecords(std::unique_ptr<Records> lines) : lines_(std::move(lines)) {
    name = lines_->name;
    header = {"id", "sequence", "description"};
    read_sequence();
  }

  bool next(Record& record) override {
    if (next_line_ == 0) {
      return false;
    }
    record.line = next_line_;
    title_.swap(next_title_);
    read_sequence();
    const std::string_view title = trim(title_);
    const std::string_view word = title.substr(0, title.find_first_of(" \t"));
    // GENCODE and NCBI put further fields after a bar.
    const std::string_view id = word.substr(0, word.find('|'));
    record.cells = {id, sequence_, title.substr(std::min(title.size(), id.size() + 1))};
    return true;
  }

 private:
  /// Reads up to and including the next title line.
  void read_sequence() {
    sequence_.clear();
    next_line_ = 0;
    while (lines_->next(line_)) {
      const std::string_view text = trim(line_.cells.front());
      if (line_.cells.size() > 1) {
        fail("a NUL byte stands in the text; check `encoding:`");
      }
      if (text.starts_with('>')) {
        next_title_ = text.substr(1);
        next_line_ = line_.line;
        return;
      }
      if (!line_.comment && !text.starts_with(';')) {
        sequence_ += text;
      }
      if (std::ssize(sequence_) > limits::kRecordBytes) {
        fail(
            fmt::format("a sequence is longer than the limit of {} MiB; give transcripts, not "
                        "chromosomes",
                        limits::kRecordBytes >> 20U));
      }
    }
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(fmt::format("{}:{}: {}", name, line_.line, cause));
  }

  std::unique_ptr<Records> lines_;
  Record line_;
  std::string title_;
  std::string sequence_;
  std::string next_title_;
  /// 0 if no entry follows.
  std::int64_t next_line_ = 0;
};

}  // namespace

std::unique_ptr<Records> fasta_records(std::unique_ptr<Records> lines) {
  return std::make_unique<FastaRecords>(std::move(lines));
}

}  // namespace hgcn
