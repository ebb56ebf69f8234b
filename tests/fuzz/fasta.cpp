#include <string>

#include "harness.hpp"
#include "hgcn/io/yaml.hpp"

namespace hgcn::fuzz {

void try_input(std::string_view input) {
  static const Setting data = parse_yaml(
      "{links: known, sequences: {b: s.fa}, nodes: {a: {file: s.fa, columns: [1, 3]}}}", "use");
  put_file("s.fa", input.starts_with('\x1f') ? std::string(input) : ">" + std::string(input));
  load(data);
}

}  // namespace hgcn::fuzz
