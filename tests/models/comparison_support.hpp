#pragma once

#include <ATen/ops/arange.h>
#include <nlohmann/json.hpp>

#include "hgcn/models/model.hpp"
#include "hgcn/models/registry.hpp"

namespace hgcn::testing {

enum class Profiles { None, Most };

/// Random links, in which the last node of each side stays isolated. With `Profiles::Most`, all
/// but the second node of each side have a profile.
inline Study profiled_study(Index rows, Index columns, Profiles profiles, double density = 0.4) {
  constexpr Index kWidth = 4;
  Random random(7);
  std::vector<Nodes> types = {{.type = "lncrna"}, {.type = "mirna"}};
  for (Nodes& nodes : types) {
    for (Index node = 0; node < (nodes.type == "lncrna" ? rows : columns); ++node) {
      nodes.ids.push_back(nodes.type + std::to_string(node));
      if (profiles == Profiles::Most) {
        nodes.features.width = kWidth;
        nodes.features.present.push_back(node == 1 ? 0 : 1);
        std::generate_n(std::back_inserter(nodes.features.values), kWidth,
                        [&] { return node == 1 ? 0 : random.normal(); });
      }
    }
  }
  std::vector<Pair> links = {{0, 0}};
  for (Index row = 0; row + 1 < rows; ++row) {
    for (Index column = 0; column + 1 < columns; ++column) {
      if (random.uniform() < density) {
        links.push_back({row, column});
      }
    }
  }
  return {std::make_shared<const SideData>(std::move(types), std::vector<Network>()), links};
}

inline std::unique_ptr<Model> fit_method(const std::string& name, const Study& study,
                                         const Json& options = Json::object(),
                                         const Context& context = {}) {
  std::unique_ptr<Model> model = ModelSpec(name, options).make();
  model->fit(study, {context, Random()});
  return model;
}

inline at::Tensor score_matrix(const Model& model) {
  return model.score_nodes(Side::Rows, at::arange(model.study().rows()));
}

}  // namespace hgcn::testing
