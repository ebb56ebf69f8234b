target_sources(hgcn PRIVATE
  checksum.cpp
  files.cpp
  safetensors.cpp
  yaml.cpp
)
