target_sources(hgcn PRIVATE
  alias_table.cpp
  node2vec.cpp
  node_similarity.cpp
  similarity.cpp
  skipgram.cpp
  skipgram_kernel.cpp
  skipgram_round.cpp
  walks.cpp
  device.cpp
  tensors.cpp
  graph.cpp
  kernels.cpp
  rows.cpp
  sparse.cpp
)
