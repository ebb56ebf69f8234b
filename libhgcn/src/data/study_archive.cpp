#include "hgcn/data/study_archive.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "hgcn/core/error.hpp"
#include "hgcn/io/cells.hpp"
#include "hgcn/io/checksum.hpp"

namespace hgcn {
namespace {

std::string nodes_prefix(std::size_t index) {
  return fmt::format("study/nodes/{}/", index);
}
std::string network_name(std::size_t index) {
  return fmt::format("study/networks/{}", index);
}

/// Stores `parts` end to end, with their lengths under `name/lengths`.
template <class Part>
std::vector<typename Part::value_type> flatten(Archive& archive, const std::string& name,
                                               const std::vector<Part>& parts) {
  std::vector<std::int64_t> lengths;
  std::vector<typename Part::value_type> items;
  for (const Part& part : parts) {
    lengths.push_back(std::ssize(part));
    items.insert(items.end(), part.begin(), part.end());
  }
  archive.put(name + "/lengths", Element::I64, std::move(lengths));
  return items;
}

template <class Part>
std::vector<Part> unflatten(const Archive& archive, const std::string& name,
                            std::vector<typename Part::value_type> items) {
  std::vector<Part> parts;
  auto next = std::make_move_iterator(items.begin());
  for (const std::int64_t length : archive.get<std::int64_t>(name + "/lengths", Element::I64)) {
    if (length < 0 || length > items.end() - next.base()) {
      throw InputError(fmt::format("damaged: the lengths of '{}' exceed its content", name));
    }
    parts.emplace_back(next, next + length);
    next += length;
  }
  return parts;
}

void put_texts(Archive& archive, const std::string& name, const std::vector<std::string>& texts) {
  archive.put(name + "/bytes", Element::U8, flatten(archive, name, texts));
}

std::vector<std::string> get_texts(const Archive& archive, const std::string& name) {
  auto texts =
      unflatten<std::string>(archive, name, archive.get<char>(name + "/bytes", Element::U8));
  if (!std::ranges::all_of(texts, is_text)) {
    throw InputError(fmt::format("damaged: '{}' is not UTF-8 text", name));
  }
  return texts;
}

void put_lists(Archive& archive, const std::string& name, const TextLists& lists) {
  put_texts(archive, name + "/texts", flatten(archive, name, lists));
}

TextLists get_lists(const Archive& archive, const std::string& name) {
  return unflatten<std::vector<std::string>>(archive, name, get_texts(archive, name + "/texts"));
}

void put_nodes(Archive& archive, const std::string& prefix, const Nodes& nodes) {
  put_texts(archive, prefix + "ids", nodes.ids);
  put_texts(archive, prefix + "names", nodes.names);
  archive.put(prefix + "features", Element::F32, nodes.features.values);
  archive.put(prefix + "has_features", Element::U8, nodes.features.present);
  if (!nodes.features.names.empty()) {
    put_texts(archive, prefix + "feature_names", nodes.features.names);
  }
  put_lists(archive, prefix + "sequences", nodes.sequences);
  put_lists(archive, prefix + "ontology", nodes.ontology);
  put_lists(archive, prefix + "groups", nodes.groups);
}

Nodes get_nodes(const Archive& archive, const std::string& prefix, std::string type) {
  Nodes nodes{
      .type = std::move(type),
      .ids = get_texts(archive, prefix + "ids"),
      .names = get_texts(archive, prefix + "names"),
      .features = {.values = archive.get<float>(prefix + "features", Element::F32),
                   .present = archive.get<std::uint8_t>(prefix + "has_features", Element::U8)},
      .sequences = get_lists(archive, prefix + "sequences"),
      .ontology = get_lists(archive, prefix + "ontology"),
      .groups = get_lists(archive, prefix + "groups")};
  if (archive.arrays.contains(prefix + "feature_names/bytes")) {
    nodes.features.names = get_texts(archive, prefix + "feature_names");
  }
  nodes.features.width =
      static_cast<Index>(nodes.features.values.size() / std::max(nodes.size(), 1));
  return nodes;
}

}  // namespace

Archive to_archive(const Study& study) {
  Archive archive;
  std::vector<std::string> types;
  for (const Nodes& nodes : study.side_data().types()) {
    put_nodes(archive, nodes_prefix(types.size()), nodes);
    types.push_back(nodes.type);
  }
  std::vector<std::array<std::string, 2>> networks;
  for (const Network& network : study.side_data().networks()) {
    archive.put(network_name(networks.size()), Element::I32, network.edges);
    networks.push_back({network.row_type, network.column_type});
  }
  archive.put("study/links", Element::I32, study.links());
  archive.put("study/dates", Element::F64, study.dates());
  archive.metadata["study"] = nlohmann::json{{"types", types}, {"networks", networks}}.dump();
  return archive;
}

Study study_from_archive(const Archive& archive) try {
  const auto layout = nlohmann::json::parse(archive.text("study"));
  std::vector<Nodes> types;
  for (const auto& type : layout.at("types")) {
    types.push_back(get_nodes(archive, nodes_prefix(types.size()), type.get<std::string>()));
  }
  std::vector<Network> networks;
  for (const auto& ends : layout.at("networks")) {
    networks.push_back({ends.at(0).get<std::string>(), ends.at(1).get<std::string>(),
                        archive.get<Pair>(network_name(networks.size()), Element::I32)});
  }
  return {std::make_shared<const SideData>(std::move(types), std::move(networks)),
          archive.get<Pair>("study/links", Element::I32),
          archive.get<double>("study/dates", Element::F64)};
} catch (const nlohmann::json::exception&) {
  throw InputError("damaged: the description of the study cannot be read");
}

std::string fingerprint(const Study& study) {
  Checksum checksum;
  write_archive(to_archive(study), [&](std::string_view piece) { checksum.add(piece); });
  return checksum.hex();
}

}  // namespace hgcn
