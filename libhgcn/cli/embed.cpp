#include "hgcn/pipeline/embed.hpp"

#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/yaml.hpp"

namespace hgcn::cli {

Command embed_command() {
  using enum Argument::Kind;
  const auto run = [](const Arguments& arguments, Monitor& monitor) {
    const Context context = context_of(arguments, monitor);
    const auto options =
        read_options<Node2vecOptions>(options_of(arguments, help_of<Node2vecOptions>()));
    const Setting reading =
        arguments["--read"].given() ? parse_yaml(arguments["--read"].text(), "--read") : Setting();
    AtomicFile file(arguments["--out"].text());
    const NodeVectors vectors =
        embed(reading.with("file", arguments["EDGES"].json(), "EDGES"), options, context);
    write_word2vec(vectors, file, context);
    monitor.note("Wrote the vectors of " + with_commas(std::ssize(vectors.ids)) + " nodes to " +
                 arguments["--out"].text() + ".");
  };
  return {"embed", "Run node2vec on a list of edges.",
          with_run_arguments(with_option_arguments(
              {{"EDGES", Required, "FILE",
                "A table whose first two columns are the ends of undirected edges."},
               {"--out", Required, "FILE", "The vectors, in word2vec's text format."},
               {"--read", Optional, "YAML",
                "Reading options, such as '{columns: [a, b], header: true}'."}},
              help_of<Node2vecOptions>())),
          run};
}

}  // namespace hgcn::cli
