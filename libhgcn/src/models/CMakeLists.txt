target_sources(hgcn PRIVATE
  degree.cpp
  model.cpp
  model_file.cpp
  model_spec.cpp
  registry.cpp
  embedding_model.cpp
  gclmi.cpp
  hgcnmda.cpp
  negatives.cpp
  training.cpp
)
