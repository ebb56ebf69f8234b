cmake_minimum_required(VERSION 3.25)

# pip run from a conda environment that is not activated should still use that environment's tools.
if(SKBUILD)
  cmake_path(GET Python_EXECUTABLE PARENT_PATH python_bin)
  cmake_path(GET python_bin PARENT_PATH python_prefix)
  if(IS_DIRECTORY ${python_prefix}/conda-meta)
    list(APPEND CMAKE_PREFIX_PATH ${python_prefix})
    list(APPEND CMAKE_INSTALL_RPATH ${python_prefix}/lib)
    if(NOT CMAKE_CXX_COMPILER AND EXISTS ${python_bin}/g++)
      set(CMAKE_C_COMPILER ${python_bin}/gcc)
      set(CMAKE_CXX_COMPILER ${python_bin}/g++)
    endif()
  endif()
endif()

project(hgcn VERSION 0.1.0 LANGUAGES C CXX)

option(HGCN_BUILD_TESTS "Build the C++ tests" ${PROJECT_IS_TOP_LEVEL})
option(HGCN_WITH_ARCHIVES "Read .zip and .xlsx files (needs libzip and pugixml)" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# The build folder is laid out like an installed copy, so one search path serves both.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
list(PREPEND CMAKE_INSTALL_RPATH $ORIGIN/../lib)
if(SKBUILD)
  list(APPEND CMAKE_INSTALL_RPATH $ORIGIN/../../torch/lib)
else()
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()

include(libhgcn/cmake/Dependencies.cmake)
include(libhgcn/cmake/Unity.cmake)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-sign-compare)
add_subdirectory(libhgcn)
include(libhgcn/cmake/Install.cmake)

if(HGCN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
