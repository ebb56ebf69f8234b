# Reads releases.txt into HGCN_RELEASES, HGCN_<name>_URL and HGCN_<name>_SHA256.
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/releases.txt lines REGEX "^[^#]")
foreach(line IN LISTS lines)
  separate_arguments(line)
  list(POP_FRONT line name)
  list(POP_FRONT line HGCN_${name}_URL HGCN_${name}_SHA256)
  list(APPEND HGCN_RELEASES ${name})
endforeach()
