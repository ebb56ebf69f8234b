#pragma once

#include <string>
#include <vector>

#include <ATen/core/Tensor.h>

#include "hgcn/data/study.hpp"

// Similarities between the nodes of one type. Each matrix is symmetric, float32 [nodes, nodes], on
// the CPU and within [0, 1]. One that would not fit in memory throws `InputError`.
namespace hgcn {

/// The memory that building one takes.
double similarity_bytes(double nodes);

/// Each node's ancestors in an ontology, its own terms included.
struct AncestorWeights {
  /// Nodes x terms.
  Adjacency ancestors;
  /// For each entry, 0.5 to the power of the fewest steps up to that term.
  std::vector<float> weights;
};

/// From dotted tree numbers, where dropping the last part gives a parent. Tree numbers that belong
/// to exactly the same nodes are one term.
AncestorWeights ancestor_weights(const TextLists& ontology);

/// Wang et al. (2010): both nodes' weight on shared ancestors over their total weight. A node
/// without terms resembles only itself.
at::Tensor semantic_similarity(const TextLists& ontology);

/// Wang et al. (2010): the mean, over the partners of both nodes, of each one's best match among
/// the other's partners. `partner_similarity` is [partners, partners].
at::Tensor functional_similarity(const Adjacency& partners, const at::Tensor& partner_similarity);

/// (1 + Pearson r) / 2. The rows and columns of nodes without a profile hold the mean that the
/// matrix has while they are 0.
at::Tensor profile_similarity(const Features& features);

/// The cosine of the 0/1 rows of `sets`; 0 for an empty one.
at::Tensor cosine_similarity(const Adjacency& sets);

/// The Gaussian profile kernel, `exp(-|a_i - a_j|^2 / mean |a|^2)`, over the rows of `partners`.
at::Tensor gaussian_similarity(const Adjacency& partners);

/// What two nodes get if no kind of side data covers both.
enum class Uncovered { Gaussian, Zero };

/// The similarity that the comparison methods use. Each two nodes are compared by the first of
/// these that covers both: profiles (which cover every node, if the type has any), ontology terms,
/// their partners' ontology terms, network neighbours, groups, words of their sequences. If there
/// is none of these at all, it is the Gaussian kernel. What does not depend on links is computed
/// once for all folds.
at::Tensor node_similarity(const Study& study, Side side,
                           Uncovered uncovered = Uncovered::Gaussian);

/// What `node_similarity` compares `node` with each node by, such as "ontology".
std::vector<std::string> similarity_kinds(const Study& study, Side side, Index node);
/// The kind of the Gaussian kernel.
inline constexpr const char* kLinkSimilarity = "links";

/// For each node on `side`, whether it has a profile, term, network neighbour, group or sequence.
std::vector<bool> has_side_data(const SideData& side_data, Side side);

}  // namespace hgcn
