#include "harness.hpp"

#include <cstdio>
#include <cstdlib>

#include <nlohmann/json.hpp>

#include "../support/files.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/data/identifiers.hpp"
#include "hgcn/data/load.hpp"
#include "hgcn/io/cells.hpp"
#include "hgcn/io/table.hpp"
#include "hgcn/io/table_writer.hpp"

namespace hgcn::fuzz {
namespace {

const testing::TempFolder& folder() {
  static const testing::TempFolder scratch;
  return scratch;
}

/// Whatever was read as a node is written as a cell that reads back as that node.
void expect_round_trip(const Nodes& nodes) {
  Frame frame{{{.name = "id", .labels = nodes.ids}, {.name = "index"}}};
  for (Index node = 0; node < nodes.size(); ++node) {
    frame.columns[0].codes.push_back(node);
    frame.columns[1].numbers.push_back(node);
  }
  put_file("written.tsv", to_tsv(frame));
  const NodeIndex index(nodes);
  const InputPlace place{folder().path()};
  try {
    Table table(Json{{"file", "written.tsv"}, {"header", 1}},
                {.columns = {{.names = {"id"}}, {.names = {"index"}}}}, place);
    Index node = 0;
    while (table.next()) {
      expect(index.find(table[0]) == node++, "a written node reads back");
    }
    expect(node == nodes.size(), "every written node is read");
  } catch (const InputError& error) {
    expect(false, error.what());
  }
}

}  // namespace

void expect(bool holds, const char* claim) {
  if (!holds) {
    std::fprintf(stderr, "broken: %s\n", claim);
    std::abort();
  }
}

void put_file(const std::string& name, std::string_view bytes) {
  std::filesystem::remove(folder() / name);  // Some file systems flush a file that is overwritten.
  folder().write(name, bytes);
}

void load(const Setting& data) {
  static const Frames frames = {
      {"known", std::make_shared<const Frame>(Frame{
                    {{.name = "a", .codes = {0, 1, 1}, .labels = {"d1", "d2"}},
                     {.name = "b", .codes = {0, 1, 2}, .labels = {"m1", "mir-2", "mir-2-5p"}}}})}};
  const LoadedStudy loaded = inspect_study(data, folder().path(), {}, frames);
  for (const FileSummary& file : loaded.summary.files) {
    expect(file.kept >= 0 && file.merged >= 0, "every row has one fate");
  }
  expect(!Json(loaded.summary).dump().empty(), "the summary is JSON");
  expect(!loaded.study.links().empty(), "a study has links");
  expect_round_trip(loaded.study.nodes(Side::Rows));
}

}  // namespace hgcn::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    hgcn::fuzz::try_input({reinterpret_cast<const char*>(bytes), size});
  } catch (const hgcn::InputError& error) {
    // Python cannot show a message that is not UTF-8.
    hgcn::fuzz::expect(hgcn::is_text(error.what()), error.what());
  }
  return 0;
}
