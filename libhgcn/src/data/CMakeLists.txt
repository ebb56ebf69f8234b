target_sources(hgcn PRIVATE
  adjacency.cpp
  seed_sites.cpp
  side_data.cpp
  study.cpp
  study_archive.cpp
  identifier_column.cpp
  identifiers.cpp
  load.cpp
  node_data.cpp
  pair_rows.cpp
  summary.cpp
  text_codes.cpp
)
