#pragma once

#include <span>
#include <string>

#include "data/pair_rows.hpp"

namespace hgcn {

/// Adds a problem, with examples from both sides, if a file's column matches next to none of the
/// `nodes` of `owner`.
void require_overlap(const std::string& file, const IdentifierColumn& column, const Join& join,
                     const Nodes& nodes, const std::string& owner, ReadSummary& summary);

/// Any identifier makes a node of a further type, so networks that are keyed differently would load
/// as islands. This applies `require_overlap` between the networks that have that `type`.
void require_shared_nodes(const std::string& type, std::span<const PairRows> networks,
                          ReadSummary& summary);

}  // namespace hgcn
