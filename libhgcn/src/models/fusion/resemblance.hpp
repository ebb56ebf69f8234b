#pragma once

#include "hgcn/data/study.hpp"
#include "models/fusion/chance.hpp"
#include "models/fusion/neighbours.hpp"

// The ways in which two nodes of one side can resemble each other. Each is a cosine.
namespace hgcn::fusion {

/// Of profiles, after each feature is standardised.
Neighbours nearest_by_profile(const Search& search, const Features& features);
/// Of sets, such as a node's genes; rare members count more.
Neighbours nearest_by_sets(const Search& search, const Adjacency& sets);
/// Of neighbourhoods in a network between the nodes themselves, each node being in its own.
Neighbours nearest_in_network(const Search& search, const Adjacency& network);
/// Of sets of texts, such as family names.
Neighbours nearest_by_texts(const Search& search, const TextLists& texts);
/// Of the words in sequences, long enough that two typical sequences share none by chance.
Neighbours nearest_by_words(const Search& search, const TextLists& sequences);
/// Of ancestors in an ontology; near and rare ones count more.
Neighbours nearest_by_ancestors(const Search& search, const TextLists& ontology);

/// Of links; those to partners with few links count more.
Neighbours nearest_by_links(const Search& search, const Study& study, Side side);
/// Of links less their chance, so that two nodes are not alike merely by linking to the hubs.
Neighbours nearest_by_surprise(const Search& search, const Study& study, Side side,
                               const Chance& chance);

}  // namespace hgcn::fusion
