#pragma once

#include <memory>

#include "hgcn/data/study.hpp"
#include "models/fusion/source.hpp"

namespace hgcn::fusion {

/// The seed sites of a pair: how many of each kind and, for the full ones (7mer-m8 and 8mer), their
/// context and how near they lie to the sites of the target's other links. `study` must outlive the
/// source.
std::unique_ptr<Source> make_site_channels(const Study& study, Side mirnas);

/// For each node on `side`, log(1 + the partners with which it has a full site). The study
/// must have a `mirna_side`.
std::vector<float> log_partners_with_sites(const SideData& side_data, Side side);

}  // namespace hgcn::fusion
