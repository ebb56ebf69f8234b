target_sources(hgcn PRIVATE
  context.cpp
  memory.cpp
  options.cpp
  parallel.cpp
  setting.cpp
  text.cpp
  version.cpp
)
set_source_files_properties(version.cpp TARGET_DIRECTORY hgcn
  PROPERTIES COMPILE_DEFINITIONS HGCN_VERSION="${PROJECT_VERSION}")
