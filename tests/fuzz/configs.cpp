#include <string>

#include "harness.hpp"
#include "hgcn/core/options.hpp"
#include "hgcn/data/simulate.hpp"
#include "hgcn/io/yaml.hpp"

namespace hgcn::fuzz {

void try_input(std::string_view input) {
  const Setting config = parse_yaml(std::string(input), "config");
  expect(!to_yaml(config.json()).empty(), "settings can be written");
  read_options<Context>(config, {"data", "size", "set"});
  read_options<SimulationOptions>(config["size"]);
  if (config["set"].given()) {
    config.with(config["set"].text(), config["seed"].json(), "--set");
  }
  // Without a slash, escaped or not, a config reaches no file outside the scratch folder.
  if (input.find_first_of("/\\") == std::string_view::npos &&
      input.find("root") == std::string_view::npos) {
    put_file("t.csv", "a,b,c\nd1,m1,1\nd2,mir-2-3p,2\n");
    load(config["data"]);
  }
}

}  // namespace hgcn::fuzz
