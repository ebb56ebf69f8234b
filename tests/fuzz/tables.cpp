#include <array>
#include <vector>

#include "harness.hpp"
#include "hgcn/io/yaml.hpp"

namespace hgcn::fuzz {
namespace {

constexpr auto kFiles = std::to_array({"t.csv", "t.tsv", "t.txt"});

/// `@` stands for the file.
constexpr auto kUses = std::to_array<std::string_view>({
    "links: @",
    "links: {file: @, types: [a, b], columns: [a, b], date: c, where: [c >= 2, a != d3]}",
    "links: {file: @, format: matrix, types: [a, b]}",
    "links: {file: @, header: false, encoding: utf-16, where: 1 contains d}",
    "{links: known, features: {b: @}}",
    "{links: known, nodes: {a: @}, ontology: {a: @}, groups: {b: @}}",
    "{links: known, networks: [{file: @, types: [b, g]}, {file: @, types: [g, g]}], require: g}",
    "links: {file: known, map: {a: @}}",
});

std::vector<Setting> configs() {
  std::vector<Setting> all;
  for (const std::string_view use : kUses) {
    for (const char* file : kFiles) {
      std::string text(use);
      for (auto at = text.find('@'); at != std::string::npos; at = text.find('@')) {
        text.replace(at, 1, file);
      }
      all.push_back(parse_yaml(text, "use"));
    }
  }
  return all;
}

}  // namespace

/// The first byte, counted from 'A', picks a config; the rest is the file. From 128 on, it follows
/// enough plain rows for the reader to have begun to look ahead.
void try_input(std::string_view input) {
  static const std::vector<Setting> all = configs();
  if (!input.empty()) {
    const std::size_t first = static_cast<unsigned char>(input.front() - 'A');
    const std::size_t choice = first % all.size();
    std::string file;
    for (int row = 0; first >= 128 && row < 1100; ++row) {
      file += choice % kFiles.size() == 0 ? "d1,m1\n" : "d1\tm1\n";
    }
    put_file(kFiles[choice % kFiles.size()], file.append(input.substr(1)));
    load(all[choice]);
  }
}

}  // namespace hgcn::fuzz
