#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hgcn/core/context.hpp"
#include "hgcn/data/side_data.hpp"
#include "models/fusion/neighbours.hpp"

// What side data say of the nodes, whatever their links.
namespace hgcn::fusion {

inline constexpr const char* kLinks = "links";
inline constexpr const char* kDates = "dates";
inline constexpr const char* kSeedSites = "seed sites";

/// Names one piece of evidence on the nodes of a side.
struct Label {
  Side side = Side::Rows;
  /// What users are told, such as "genes" or "ontology".
  std::string kind;
  /// Tells apart the pieces of one kind.
  std::string detail;

  /// Unique within a study.
  std::string key() const;
};

struct Similarity {
  Label label;
  std::shared_ptr<const Neighbours> neighbours;
};

/// One number a node.
struct Trait {
  Label label;
  std::vector<float> values;
};

/// What can be derived from some side data, and how. Making a plan is cheap; following it is not.
struct Plan {
  struct SimilarityStep {
    Label label;
    std::function<Neighbours(const SideData&, const Search&)> find;
  };
  struct TraitStep {
    Label label;
    std::function<std::vector<float>(const SideData&)> measure;
  };

  std::vector<SimilarityStep> similarities;
  std::vector<TraitStep> traits;
  /// The further types, such as genes, in which both sides have neighbours.
  std::vector<std::string> shared_types;
  /// The side of the miRNAs whose seed sites count, if any.
  std::optional<Side> mirnas;
  bool links = true;
  bool dates = true;

  /// Whether any side data of the nodes on `side` are used.
  bool describes(Side side) const;
};

/// Everything but the kinds of evidence in `without`. Throws `InputError` for one that is unknown.
Plan plan_evidence(const SideData& side_data, const std::vector<std::string>& without);

/// The kind of evidence that a node's neighbours of this type are: "genes" for "gene".
std::string kind_of_neighbours(const std::string& type);

/// A plan, carried out. The lists follow its steps.
struct SideEvidence {
  Plan plan;
  std::vector<Similarity> similarities;
  std::vector<Trait> traits;

  /// Each step runs once for all folds.
  static SideEvidence gather(Plan plan, const SideData& side_data, const Context& context);
  /// Adds the last node on `side` of `extended`. Nothing changes for the others.
  SideEvidence with_node(const SideData& extended, Side side) const;
};

}  // namespace hgcn::fusion
