target_sources(hgcn PRIVATE
  check.cpp
  config.cpp
  evaluate.cpp
  reference.cpp
  train.cpp
  tune.cpp
)
