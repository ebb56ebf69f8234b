#include "hgcn/models/registry.hpp"

#include <mutex>

#include "hgcn/core/error.hpp"
#include "models/builtin.hpp"

namespace hgcn {
namespace {

std::mutex entries_mutex;

std::vector<ModelEntry>& entries() {
  // clang-format off
  static std::vector<ModelEntry> all = {
      {"degree", "The product of the two nodes' degrees: popularity alone.", make_degree},
      {"fusion", "An ensemble of small networks that weighs popularity, the votes of similar nodes, shared genes and seed sites, trained to find hidden links.", make_fusion},
      {"hgcnmda", "Graph convolutions over a protein network, pooled over each node's genes, with a bilinear decoder (Li et al. 2019).", make_hgcnmda},
      {"gclmi", "A graph-convolutional autoencoder of the links and the nodes' profiles (Huang et al. 2019).", make_gclmi},
      {"row-cf", "Votes of similar rows for the columns that they are linked to.", make_row_cf},
      {"column-cf", "Votes of similar columns for the rows that they are linked to.", make_column_cf},
      {"katz", "Walks of up to two steps through links and similarities.", make_katz},
      {"svd", "The best low-rank approximation of the links.", make_svd},
      {"latent-factor", "Two low-rank factors, fitted to all pairs by ridge least squares.", make_latent_factor},
      {"eplmi", "Two-way diffusion over links weighted by similarity (Huang et al. 2018).", make_eplmi},
      {"gklomli", "Linear optimisation on the links and their Gaussian kernels (Wong et al. 2023).", make_gklomli},
      {"imcmda", "Inductive matrix completion from the similarities of both sides (Chen et al. 2018).", make_imcmda},
      {"glnmda", "Label propagation over global linear neighbourhoods (Yu et al. 2018).", make_glnmda},
      {"spm", "Structural perturbation of the network of links and similarities (Zeng et al. 2018).", make_spm},
  };
  // clang-format on
  return all;
}

}  // namespace

void register_model(ModelEntry entry) {
  const std::scoped_lock lock(entries_mutex);
  if (std::ranges::find(entries(), entry.name, &ModelEntry::name) != entries().end()) {
    throw Error("a model named '" + entry.name + "' is already registered");
  }
  entries().push_back(std::move(entry));
}

std::vector<ModelEntry> registered_models() {
  const std::scoped_lock lock(entries_mutex);
  return entries();
}

}  // namespace hgcn
