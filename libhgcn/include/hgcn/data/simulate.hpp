#pragma once

#include <cstdint>
#include <filesystem>

#include "hgcn/core/context.hpp"
#include "hgcn/data/study.hpp"

namespace hgcn {

/// The size of a simulated study. A count of 0 stands for its usual value times `scale`.
struct SimulationOptions {
  double scale = 1;
  /// Usually 120 diseases, 160 miRNAs and 1,500 links, on 600 genes with 4,000 protein edges.
  int rows = 0;
  int columns = 0;
  std::int64_t links = 0;
  int genes = 0;
  std::int64_t protein_edges = 0;

  void declare(OptionTable& table);
};

/// A made-up study of the types `disease` and `mirna`, with every kind of side data. Degrees are
/// heavy-tailed, and planted modules shape the dated links, the `gene` sets, the protein network,
/// the profiles (which some nodes lack), the diseases' ontology and the miRNAs' families. Each
/// disease has the sequence of a marker transcript, with seed sites for half of its miRNAs.
/// It depends only on `options` and `context.seed`. Throws `InputError` if the links or edges would
/// fill more than half of their matrix.
Study simulate(const SimulationOptions& options = {}, const Context& context = {});

/// Writes that study as tables, and returns the path of their `config.yaml`. It replaces an earlier
/// simulation in `folder`, and throws `InputError` rather than replace any other file.
std::filesystem::path write_simulation(const std::filesystem::path& folder,
                                       const SimulationOptions& options = {},
                                       const Context& context = {});

}  // namespace hgcn
