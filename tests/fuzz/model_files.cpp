#include <iterator>
#include <string>

#include "harness.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/data/identifiers.hpp"
#include "hgcn/data/simulate.hpp"
#include "hgcn/data/study_archive.hpp"
#include "hgcn/io/cells.hpp"

namespace hgcn::fuzz {
namespace {

/// A changed file fails its checksum, so these edit a sound archive, which is then written anew.
/// Each edit is a byte for the array, one for the place in it, one for what to do, and new bytes.
std::string edited_file(std::string_view edits) {
  static const Archive sound = to_archive(simulate({.rows = 4, .columns = 4, .genes = 4}));
  Archive archive = sound;
  constexpr std::size_t kHead = 3;
  for (const std::string_view edit : split(edits, '~')) {
    if (edit.size() < kHead) {
      continue;
    }
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(edit[at]); };
    const auto apply = [&](std::string bytes) {
      const std::size_t at = byte(1) % (bytes.size() + 1);
      const std::string_view added = edit.substr(kHead);
      return bytes.replace(at, byte(2) % 2 == 0 ? added.size() : byte(2) / 2, added);
    };
    const std::size_t target = byte(0) % (archive.arrays.size() + 1);
    if (target == archive.arrays.size()) {
      const std::string layout = apply(archive.metadata["study"]);
      archive.metadata["study"] = is_text(layout) ? layout : "";
      continue;
    }
    Array& array = std::next(archive.arrays.begin(), target)->second;
    const Array& original = std::next(sound.arrays.begin(), target)->second;
    const auto bytes = std::make_shared<std::string>(apply(std::string(array.bytes)));
    const std::size_t item = original.bytes.empty() ? 1 : original.bytes.size() / original.shape[0];
    bytes->resize(bytes->size() / item * item);
    array.shape[0] = bytes->size() / item;
    array.bytes = *bytes;
    array.owner = bytes;
  }
  return archive_bytes(archive);
}

/// What prediction does with a loaded study.
void use(const Study& study) {
  for (const Nodes& from : study.side_data().types()) {
    const NodeIndex index(from);
    expect(is_text(index.why_not("x")), "messages are text");
    for (const Nodes& to : study.side_data().types()) {
      study.side_data().relation(from.type, to.type);
    }
    for (const std::string& id : from.ids) {
      expect(is_text(id), "identifiers are text");
    }
  }
  expect(study.with_node(Side::Rows, {}).rows() == study.rows() + 1, "a node can be added");
  expect(study.without_links(study.links()).links().empty(), "links can be hidden");
}

}  // namespace

/// Input that starts with `~` is a list of edits; any other is the file itself.
void try_input(std::string_view input) {
  use(study_from_archive(
      parse_archive(input.starts_with('~') ? edited_file(input) : std::string(input))));
}

}  // namespace hgcn::fuzz
