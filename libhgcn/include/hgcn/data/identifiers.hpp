#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hgcn/data/side_data.hpp"
#include "hgcn/data/text_codes.hpp"

namespace hgcn {

/// The form in which identifiers are compared: two spellings name one node if their keys are equal.
/// It ignores ASCII case, surrounding and repeated spaces, a `MESH:` prefix, the `.0` and thousands
/// commas of a whole number, and the version of an Ensembl identifier. Everything else counts, so
/// `007` is not `7`.
std::string identifier_key(std::string_view spelling);

/// What a cell that should hold an identifier holds instead.
enum class IdentifierFault {
  None,
  /// Nothing, a dash, or a spreadsheet's `#N/A`.
  Missing,
  /// Such as `1-Mar`, which a spreadsheet made of MARCH1 or MARC1.
  Date,
  /// Such as `1.00507E+08`, whose last digits are lost.
  Rounded,
};
IdentifierFault identifier_fault(std::string_view key);

/// The parts of the key of a miRNA, such as `hsa-mir-16` `-1` `-3p`.
struct MirnaName {
  /// With the species.
  std::string_view stem;
  std::string_view locus;
  std::string_view arm;

  /// Nothing if `key` is no such name.
  static std::optional<MirnaName> parse(std::string_view key);
  /// Whether they share the stem, and the locus and the arm wherever both state one.
  bool fits(const MirnaName& other) const;
};

/// Finds the nodes of one type by what users call them. `nodes` must outlive it.
class NodeIndex {
 public:
  explicit NodeIndex(const Nodes& nodes);

  const Nodes& nodes() const { return nodes_; }

  /// By identifier or else by display name, under the rules of `identifier_key`. Nothing for a
  /// display name that several nodes share.
  std::optional<Index> find(std::string_view text) const;
  /// As `find`, but throws `InputError` with `why_not`.
  Index require(std::string_view text) const;
  /// Why `find` gives nothing, with close names: "unknown disease 'x'; did you mean 'y'?".
  std::string why_not(std::string_view text) const;

  /// The node with this `identifier_key`.
  std::optional<Index> find_key(std::string_view key) const;
  /// The other nodes whose miRNA names fit this key's.
  std::vector<Index> relatives(std::string_view key) const;

 private:
  std::vector<std::string> close_names(std::string_view text) const;

  const Nodes& nodes_;
  TextCodes keys_;
  std::vector<Index> node_of_key_;
  std::multimap<std::string, Index, std::less<>> by_name_;
  /// The codes of keys, by their miRNA stem.
  std::multimap<std::string, Index, std::less<>> by_stem_;
};

}  // namespace hgcn
