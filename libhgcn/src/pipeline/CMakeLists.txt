target_sources(hgcn PRIVATE
  check.cpp
  config.cpp
  evaluate.cpp
  listed_pairs.cpp
  node_lookup.cpp
  predict.cpp
  reference.cpp
  train.cpp
  tune.cpp
  embed.cpp
)
