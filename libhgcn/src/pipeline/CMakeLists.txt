target_sources(hgcn PRIVATE
  config.cpp
  reference.cpp
  train.cpp
)
