#include "hgcn/pipeline/embed.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <unordered_set>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "hgcn/core/error.hpp"
#include "hgcn/data/edge_list.hpp"
#include "hgcn/ops/device.hpp"

namespace hgcn {

NodeVectors embed(const Setting& edges, const Node2vecOptions& options, const Context& context,
                  const Frames& frames) {
  const ThreadLimit limit(context.threads);
  if (context.device != "auto" && !resolve_device(context.device).is_cpu()) {
    context.note("node2vec runs on the CPU, whatever the device.");
  }
  EdgeList list = read_edge_list(edges, {.frames = frames, .context = context});
  return {std::move(list.ids), options.dimensions, node2vec(list.graph, options, context)};
}

void write_word2vec(const NodeVectors& vectors, AtomicFile& file, const Context& context) {
  file.write(fmt::format("{} {}\n", vectors.ids.size(), vectors.width));
  std::unordered_set<std::string> words;
  int respelled = 0;
  for (const std::string& id : vectors.ids) {
    std::string line = id;
    std::ranges::replace_if(
        line, [](unsigned char letter) { return std::isspace(letter) != 0; }, '_');
    respelled += line == id ? 0 : 1;
    const auto values =
        std::span(vectors.values).subspan(words.size() * vectors.width, vectors.width);
    if (!words.insert(line).second) {
      throw InputError(fmt::format(
          "two nodes would be written as '{}', since word2vec files allow no spaces; rename one",
          line));
    }
    for (const float value : values) {
      fmt::format_to(std::back_inserter(line), FMT_COMPILE(" {}"), value);
    }
    file.write(line + '\n');
    context.check_cancelled();
  }
  file.commit();
  if (respelled > 0) {
    context.note(fmt::format("Spaces in {} identifiers are written as '_', as the format needs.",
                             respelled));
  }
}

}  // namespace hgcn
