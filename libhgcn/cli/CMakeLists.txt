add_executable(hgcn_cli
  arguments.cpp
  evaluate.cpp
  check.cpp
  main.cpp
  options.cpp
  parse.cpp
  predict.cpp
  simulate.cpp
  terminal.cpp
  tune.cpp
  train.cpp
  embed.cpp
)
set_target_properties(hgcn_cli PROPERTIES OUTPUT_NAME hgcn)
target_link_libraries(hgcn_cli PRIVATE hgcn CLI11::CLI11 indicators::indicators)
# The command only converts arguments; optimising CLI11 would take longer than it ever saves.
target_compile_options(hgcn_cli PRIVATE -O0)
