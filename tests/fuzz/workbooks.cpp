#include <array>

#include "../support/archives.hpp"
#include "harness.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/yaml.hpp"

namespace hgcn::fuzz {

/// A changed archive fails its CRC, so the input is the XML parts, between `~`, and is packed here.
/// Input that starts with `PK` is taken as the archive itself.
void try_input(std::string_view input) {
  static const Setting data = parse_yaml("links: w.xlsx", "use");
  constexpr auto kParts = std::to_array({"xl/sheet.xml", "xl/sharedStrings.xml", "xl/styles.xml",
                                         "xl/workbook.xml", "xl/_rels/workbook.xml.rels"});
  auto parts = testing::workbook_parts("");
  const auto given = split(input, '~');
  for (std::size_t i = 0; i < std::min(given.size(), kParts.size()); ++i) {
    parts[kParts[i]] = given[i];
  }
  put_file("w.xlsx", input.starts_with("PK") ? std::string(input) : testing::zip(parts));
  load(data);
}

}  // namespace hgcn::fuzz
