target_sources(hgcn PRIVATE
  evaluation_charts.cpp
  evaluation_html.cpp
  evaluation_text.cpp
  svg.cpp
  text_table.cpp
)
