#include "hgcn/ops/node2vec.hpp"

#include <optional>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "hgcn/core/error.hpp"
#include "hgcn/core/options.hpp"
#include "hgcn/io/checksum.hpp"
#include "hgcn/io/files.hpp"
#include "hgcn/io/safetensors.hpp"
#include "hgcn/ops/skipgram_kernel.hpp"
#include "ops/skipgram.hpp"

namespace hgcn {
namespace {

// Raise it with any change that alters the embeddings, so that older cache entries are not used.
constexpr int kRevision = 2;

// The options as JSON. Reading them back checks the ranges of a struct that was filled in by hand.
Json checked_values(Node2vecOptions options) {
  const OptionTable table(options);
  Json values = table.values();
  table.read(values);
  return values;
}

std::string cache_key(const Adjacency& graph, const Json& options, std::int64_t seed) {
  return Checksum()
      .add(fmt::format("{} {} {} {};", kRevision, seed, graph.rows(), options.dump()))
      .add_values(graph.offsets())
      .add_values(graph.targets())
      .hex();
}

std::optional<std::vector<float>> read_entry(const std::filesystem::path& file,
                                             const std::string& key, const Context& context) {
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
    return std::nullopt;
  }
  try {
    const Archive archive = parse_archive(read_file(file));
    if (archive.text("key") != key) {
      throw InputError("it belongs to another graph");
    }
    return archive.get<float>("embeddings", Element::F32);
  } catch (const InputError& error) {
    context.note(fmt::format("Computing node2vec again, because {} cannot be used: {}",
                             file.string(), error.what()));
    return std::nullopt;
  }
}

void write_entry(const std::filesystem::path& file, const std::string& key,
                 const std::vector<float>& embeddings, const Context& context) {
  Archive archive{.metadata = {{"key", key}}};
  archive.put("embeddings", Element::F32, embeddings);
  try {
    save_archive(archive, file);
  } catch (const Error& error) {
    context.note(fmt::format("The node2vec embeddings were not cached: {}", error.what()));
  }
}

}  // namespace

void Node2vecOptions::declare(OptionTable& table) {
  table.add("dimensions", dimensions, between(1, 4096), "Width of each embedding.");
  table.add("walks", walks, between(1, 100'000), "Walks that start at each node.");
  table.add("length", length, between(2, 10'000), "Nodes in each walk.");
  table.add("p", p, above(0), "A step back to the last node has weight 1/p.");
  table.add("q", q, above(0), "A step away from the last node's neighbours has weight 1/q.");
  table.add("window", window, between(1, kSkipgramMaxInputs / 2.0),
            "Farthest distance along a walk at which two nodes are paired.");
  table.add("negatives", negatives, between(1, 100), "Noise nodes for each pair.");
  table.add("passes", passes, between(1, 1000), "Training passes over the walks.");
}

std::vector<float> node2vec(const Adjacency& graph, const Node2vecOptions& options,
                            const Context& context) {
  const Json values = checked_values(options);
  const std::filesystem::path folder = context.cache_folder();
  if (folder.empty()) {
    return train_skipgram(graph, options, context);
  }
  const std::string key = cache_key(graph, values, context.seed);
  const std::filesystem::path file = folder / fmt::format("node2vec-{}.safetensors", key);
  if (auto cached = read_entry(file, key, context)) {
    return std::move(*cached);
  }
  std::vector<float> embeddings = train_skipgram(graph, options, context);
  write_entry(file, key, embeddings, context);
  return embeddings;
}

}  // namespace hgcn
