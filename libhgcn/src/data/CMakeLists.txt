target_sources(hgcn PRIVATE
  adjacency.cpp
  side_data.cpp
  study.cpp
  study_archive.cpp
)
