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
      {"hgcnmda", "Graph convolutions over a protein network, pooled over each node's genes, with a bilinear decoder (Li et al. 2019).", make_hgcnmda},
      {"gclmi", "A graph-convolutional autoencoder of the links and the nodes' profiles (Huang et al. 2019).", make_gclmi},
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
