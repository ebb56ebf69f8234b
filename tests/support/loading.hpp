#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hgcn/data/load.hpp"
#include "hgcn/io/yaml.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace hgcn::testing {

using Texts = std::vector<std::string>;

/// Each pair as "row column", by identifier.
inline Texts named(const std::vector<Pair>& pairs, const Nodes& rows, const Nodes& columns) {
  Texts names;
  for (const Pair pair : pairs) {
    names.push_back(rows.ids[pair.row] + " " + columns.ids[pair.column]);
  }
  return names;
}

inline Texts links_of(const Study& study) {
  return named(study.links(), study.nodes(Side::Rows), study.nodes(Side::Columns));
}

inline Texts edges_of(const Study& study, std::size_t network = 0) {
  const SideData& data = study.side_data();
  const Network& graph = data.networks().at(network);
  return named(graph.edges, data.nodes(graph.row_type), data.nodes(graph.column_type));
}

/// Matches a text that holds every one of the parts.
template <class... Parts>
auto says(const Parts&... parts) {
  return ::testing::AllOf(::testing::HasSubstr(std::string(parts))...);
}

/// Loads studies from files in a fresh folder.
class Loading : public ::testing::Test {
 protected:
  /// `data` is the YAML of a config's `data` section.
  LoadedStudy load(const std::string& data, const Frames& frames = {}) const {
    return load_study(parse_yaml(data, "config"), folder.path(), {}, frames);
  }
  std::string refusal(const std::string& data) const {
    return message_of([&] { load(data); });
  }

  /// The study of one file of links between diseases and miRNAs.
  LoadedStudy load_links(const std::string& file, const std::string& bytes,
                         const std::string& options = "") const {
    folder.write(file, bytes);
    return load("links: {file: " + file + ", types: [disease, mirna], " + options + "}");
  }
  Texts links(const std::string& file, const std::string& bytes,
              const std::string& options = "") const {
    return links_of(load_links(file, bytes, options).study);
  }
  std::string refusal(const std::string& file, const std::string& bytes,
                      const std::string& options = "") const {
    return message_of([&] { load_links(file, bytes, options); });
  }

  TempFolder folder;
};

}  // namespace hgcn::testing
