target_sources(hgcn PRIVATE
  chance.cpp
  channels.cpp
  episodes.cpp
  fusion.cpp
  head.cpp
  neighbours.cpp
  ranker.cpp
  resemblance.cpp
  side_evidence.cpp
  site_channels.cpp
  source.cpp
  track_record.cpp
  votes.cpp
)
