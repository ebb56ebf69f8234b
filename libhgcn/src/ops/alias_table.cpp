#include "hgcn/ops/alias_table.hpp"

#include <numeric>

namespace hgcn {

AliasTable::AliasTable(std::span<const double> weights) : cells_(weights.size()) {
  const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) / weights.size();
  std::vector<double> left(weights.size());
  std::vector<Index> light;
  std::vector<Index> heavy;
  for (Index i = 0; i < std::ssize(weights); ++i) {
    left[i] = weights[i] / mean;
    (left[i] < 1 ? light : heavy).push_back(i);
  }
  while (!light.empty() && !heavy.empty()) {
    const Index taker = light.back();
    const Index giver = heavy.back();
    light.pop_back();
    cells_[taker] = {static_cast<float>(left[taker]), giver};
    left[giver] -= 1 - left[taker];
    if (left[giver] < 1) {
      heavy.pop_back();
      light.push_back(giver);
    }
  }
}

}  // namespace hgcn
