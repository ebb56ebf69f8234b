target_sources(hgcn PRIVATE
  evaluation_charts.cpp
  evaluation_html.cpp
  evaluation_text.cpp
  explanation.cpp
  pair_context.cpp
  ranker.cpp
  shortlist.cpp
  support.cpp
  svg.cpp
  text_table.cpp
  validation.cpp
)
