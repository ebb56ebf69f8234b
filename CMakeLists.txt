cmake_minimum_required(VERSION 3.25)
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

include(libhgcn/cmake/Dependencies.cmake)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-sign-compare)
add_subdirectory(libhgcn)

if(HGCN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
