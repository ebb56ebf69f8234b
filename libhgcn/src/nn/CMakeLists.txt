target_sources(hgcn PRIVATE
  gclmi.cpp
  hgcnmda.cpp
  layers.cpp
)
