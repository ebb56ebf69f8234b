#include "hgcn/pipeline/predict.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <limits>
#include <optional>

#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/io/files.hpp"
#include "hgcn/io/table_writer.hpp"
#include "hgcn/ops/device.hpp"

namespace hgcn::cli {
namespace {

using enum Argument::Kind;

const Argument kModel = {"MODEL", Required, "FILE", "A model from hgcn train."};

std::string text_or_none(const Setting& value) {
  return value.given() ? value.text() : "";
}

std::optional<int> top_of(const Arguments& arguments) {
  if (!arguments["--top"].given()) {
    return std::nullopt;
  }
  return static_cast<int>(std::clamp<std::int64_t>(arguments["--top"].integer(),
                                                   std::numeric_limits<int>::min(),
                                                   std::numeric_limits<int>::max()));
}

Setting new_node_of(const Arguments& arguments) {
  Json node = Json::object();
  for (const std::string key :
       {"id", "genes", "targets", "profile", "sequence", "ontology", "groups"}) {
    // A lone value may name a file.
    if (const std::vector<std::string> values = arguments["--" + key].texts(); !values.empty()) {
      node[key] = values.size() == 1 ? Json(values.front()) : Json(values);
    }
  }
  return node;
}

PredictRequest request_of(const Arguments& arguments) {
  return {.nodes = arguments["--for"].texts(),
          .pairs = arguments["--pairs"],
          .all = arguments["--all"].given(),
          .new_type = text_or_none(arguments["--new"]),
          .type = text_or_none(arguments["--type"]),
          .new_node = new_node_of(arguments),
          .top = top_of(arguments),
          .known = arguments["--known"].given(),
          .validate = arguments["--validate"]};
}

void refuse_to_replace_an_input(const Arguments& arguments) {
  for (const char* key : {"MODEL", "--pairs", "--validate", "--genes", "--targets", "--profile",
                          "--sequence", "--ontology", "--groups"}) {
    for (const std::string& input : arguments[key].texts()) {
      if (std::error_code absent;
          std::filesystem::equivalent(input, arguments["--out"].text(), absent)) {
        arguments["--out"].fail("it would replace the input '" + input + "'; choose another file");
      }
    }
  }
}

void run_predict(const Arguments& arguments, Monitor& monitor) {
  const Context context = context_of(arguments, monitor);
  std::optional<AtomicFile> file;
  if (arguments["--out"].given()) {
    refuse_to_replace_an_input(arguments);
    file.emplace(arguments["--out"].text());
  }
  TsvWriter writer([&](std::string_view text) {
    if (file) {
      file->write(text);
    } else if (!(std::cout << text)) {
      throw Error("cannot write to standard output");
    }
  });
  const TrainedModel trained =
      load_model(arguments["MODEL"].text(), resolve_device(context.device));
  const std::vector<std::string> notes = predict_in_blocks(
      trained, request_of(arguments), [&](const Frame& block) { writer.write(block); }, context);
  if (file) {
    file->commit();
  }
  for (const std::string& note : notes) {
    monitor.note(note);
  }
}

void run_explain(const Arguments& arguments, Monitor& monitor) {
  const Context context = context_of(arguments, monitor);
  const TrainedModel trained =
      load_model(arguments["MODEL"].text(), resolve_device(context.device));
  std::cout << explain(trained, arguments["NODE"].text(), arguments["PARTNER"].text(),
                       top_of(arguments).value_or(kDefaultExplained), context)
                   .text;
}

}  // namespace

Command predict_command() {
  return {"predict",
          "Rank the candidates of a node, of a new node or of all nodes, or score pairs.",
          with_run_arguments({
              kModel,
              {"--for", Repeated, "NODE", "A node of either type, by identifier or display name."},
              {"--pairs", Optional, "FILE", "A table of pairs to score."},
              {"--all", Flag, "", "Every node of the first type, or of --type."},
              {"--new", Optional, "TYPE", "A node that is not in the study, described as below."},
              {"--type", Optional, "TYPE", "The type of the nodes whose candidates are ranked."},
              {"--top", Optional, "N",
               "Candidates for each node; 0 is all of them. The default is 20, or 0 with --all."},
              {"--known", Flag, "", "Rank known links too."},
              {"--validate", Optional, "FILE", "Mark the candidates that this table of pairs has."},
              {"--out", Optional, "FILE", "Write the table there, not to standard output."},
              {"--id", Optional, "NAME", "What to call the new node."},
              {"--genes", Optional, "FILE", "The new node's genes, one a line."},
              {"--targets", Optional, "FILE", "The same, for an RNA."},
              {"--profile", Optional, "FILE", "Its features, in one row or one column."},
              {"--sequence", Optional, "FILE|LETTERS", "Its sequence."},
              {"--ontology", Repeated, "FILE|NUMBER", "Its tree numbers, such as C04.557.450."},
              {"--groups", Repeated, "FILE|GROUP", "Its groups, such as a miRNA family."},
          }),
          run_predict};
}

Command explain_command() {
  return {"explain", "Show what moved the score of one pair, and what else the study holds on it.",
          with_run_arguments({
              kModel,
              {"NODE", Required, "NAME", "A node of either type, by identifier or display name."},
              {"PARTNER", Required, "NAME", "A node of the other type."},
              {"--top", Optional, "N", "Rows in each list; 0 is all of them. The default is 10."},
          }),
          run_explain};
}

}  // namespace hgcn::cli
