# Fills a folder with the pinned releases, for a build on a machine without a network:
#   cmake -DHGCN_DEPENDENCY_DIR=DIR -P libhgcn/cmake/Download.cmake
include(${CMAKE_CURRENT_LIST_DIR}/Releases.cmake)
if(NOT HGCN_DEPENDENCY_DIR)
  message(FATAL_ERROR "Name the folder to fill with -DHGCN_DEPENDENCY_DIR=DIR, before -P.")
endif()
foreach(name IN LISTS HGCN_RELEASES)
  if(NOT IS_DIRECTORY ${HGCN_DEPENDENCY_DIR}/${name})
    message(STATUS "${HGCN_${name}_URL}")
    file(DOWNLOAD ${HGCN_${name}_URL} ${HGCN_DEPENDENCY_DIR}/${name}.tar.gz
      EXPECTED_HASH SHA256=${HGCN_${name}_SHA256} TLS_VERIFY ON)
  endif()
endforeach()
