target_sources(hgcn PRIVATE
  adjacency.cpp
  seed_sites.cpp
  side_data.cpp
  study.cpp
  study_archive.cpp
)
