#include <algorithm>

#include <fmt/format.h>

#include "hgcn/core/error.hpp"
#include "hgcn/data/simulate.hpp"
#include "hgcn/io/files.hpp"
#include "hgcn/io/table_writer.hpp"

namespace hgcn {
namespace {

constexpr std::string_view kConfigName = "config.yaml";
constexpr std::string_view kMark = "# A simulated study, made by `hgcn simulate`.";
constexpr std::string_view kConfig = R"( It says nothing about biology.
data:
  simulated: true
  links: {file: links.tsv, types: [disease, mirna], date: year}
  networks:
    - {file: disease_gene.tsv, types: [disease, gene]}
    - {file: mirna_gene.tsv, types: [mirna, gene]}
    - {file: gene_gene.tsv, types: [gene, gene]}
  nodes: {disease: disease_nodes.tsv, mirna: mirna_nodes.tsv, gene: gene_nodes.tsv}
  features: {disease: disease_profiles.tsv, mirna: mirna_profiles.tsv}
  sequences: {disease: disease_sequences.fa, mirna: mirna_sequences.fa}
  ontology: {disease: disease_tree.tsv}
  groups: {mirna: mirna_families.tsv}
model: {name: fusion}
compare: [hgcnmda, gclmi]
evaluation: {split: links, folds: 5}
)";

Column id_column(const Nodes& nodes) {
  return {.name = nodes.type, .labels = nodes.ids};
}

void save_pairs(const Nodes& from, const Nodes& to, std::span<const Pair> pairs,
                std::span<const double> years, const std::filesystem::path& file,
                const Context& context) {
  constexpr std::size_t kBlock = std::size_t{1} << 22U;
  Frame block{{id_column(from), id_column(to)}};
  if (&from == &to) {
    block.columns[0].name += "_a";
    block.columns[1].name += "_b";
  }
  if (!years.empty()) {
    block.columns.push_back({.name = "year"});
  }
  AtomicFile output(file);
  TsvWriter writer([&](std::string_view text) { output.write(text); });
  for (std::size_t first = 0; first < pairs.size(); first += kBlock) {
    context.check_cancelled();
    const auto part = pairs.subspan(first, std::min(kBlock, pairs.size() - first));
    block.columns[0].codes.resize(part.size());
    block.columns[1].codes.resize(part.size());
    std::ranges::transform(part, block.columns[0].codes.begin(), &Pair::row);
    std::ranges::transform(part, block.columns[1].codes.begin(), &Pair::column);
    if (!years.empty()) {
      block.columns[2].numbers.assign(years.begin() + first, years.begin() + first + part.size());
    }
    writer.write(block);
  }
  output.commit();
}

Frame node_frame(const Nodes& nodes) {
  Frame frame{{id_column(nodes)}};
  for (Index node = 0; node < nodes.size(); ++node) {
    frame.columns[0].codes.push_back(node);
  }
  if (!nodes.names.empty()) {
    frame.columns.push_back(
        {.name = "name", .codes = frame.columns[0].codes, .labels = nodes.names});
  }
  return frame;
}

Frame profile_frame(const Nodes& nodes) {
  const Features& features = nodes.features;
  Frame frame{{id_column(nodes)}};
  for (const std::string& name : features.names) {
    frame.columns.push_back({.name = name});
  }
  for (Index node = 0; node < nodes.size(); ++node) {
    if (features.present[node] != 0) {
      frame.columns[0].codes.push_back(node);
      for (Index i = 0; i < features.width; ++i) {
        frame.columns[i + 1].numbers.push_back(features.values[node * features.width + i]);
      }
    }
  }
  return frame;
}

Frame text_frame(const Nodes& nodes, const TextLists& lists, const std::string& name) {
  Frame frame{{id_column(nodes), {.name = name}}};
  for (Index node = 0; node < nodes.size(); ++node) {
    for (const std::string& text : lists[node]) {
      frame.columns[0].codes.push_back(node);
      frame.columns[1].codes.push_back(std::ssize(frame.columns[1].labels));
      frame.columns[1].labels.push_back(text);
    }
  }
  return frame;
}

std::string fasta_of(const Nodes& nodes) {
  std::string text;
  for (Index node = 0; node < nodes.size(); ++node) {
    text += fmt::format(">{} simulated\n{}\n", nodes.ids[node], nodes.sequences[node].front());
  }
  return text;
}

/// The config names every file of a simulation, and marks a folder as holding one.
void protect_other_files(const std::filesystem::path& folder) {
  const std::filesystem::path config = folder / kConfigName;
  std::error_code unreadable;
  if (std::filesystem::exists(config, unreadable) && read_file(config).starts_with(kMark)) {
    return;
  }
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
    const std::string name = entry.path().filename();
    if (name == kConfigName ||
        (entry.path().has_extension() && kConfig.find(" " + name) != std::string_view::npos)) {
      throw InputError(
          fmt::format("{} is not from a simulation and would be replaced; choose "
                      "another folder",
                      entry.path().string()));
    }
  }
}

}  // namespace

std::filesystem::path write_simulation(const std::filesystem::path& folder,
                                       const SimulationOptions& options, const Context& context) {
  protect_other_files(folder);
  const Study study = simulate(options, context);
  const SideData& side_data = study.side_data();
  const Nodes& diseases = study.nodes(Side::Rows);
  const Nodes& mirnas = study.nodes(Side::Columns);
  // Until every table is there, the config is only the mark, so no mixed study can be loaded.
  write_file(folder / kConfigName, fmt::format("{} It was not finished; run it again.\n", kMark));

  save_pairs(diseases, mirnas, study.links(), study.dates(), folder / "links.tsv", context);
  for (const Network& network : side_data.networks()) {
    save_pairs(side_data.nodes(network.row_type), side_data.nodes(network.column_type),
               network.edges, {}, folder / (network.row_type + "_gene.tsv"), context);
  }
  for (const Nodes& nodes : side_data.types()) {
    save_tsv(node_frame(nodes), folder / (nodes.type + "_nodes.tsv"));
  }
  for (const Nodes* nodes : {&diseases, &mirnas}) {
    save_tsv(profile_frame(*nodes), folder / (nodes->type + "_profiles.tsv"));
    write_file(folder / (nodes->type + "_sequences.fa"), fasta_of(*nodes));
  }
  save_tsv(text_frame(diseases, diseases.ontology, "tree_number"), folder / "disease_tree.tsv");
  save_tsv(text_frame(mirnas, mirnas.groups, "family"), folder / "mirna_families.tsv");
  write_file(folder / kConfigName, fmt::format("{}{}", kMark, kConfig));
  return folder / kConfigName;
}

}  // namespace hgcn
