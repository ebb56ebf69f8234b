target_sources(hgcn PRIVATE
  config.cpp
  evaluate.cpp
  reference.cpp
  train.cpp
  tune.cpp
)
