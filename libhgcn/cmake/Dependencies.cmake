# Each dependency is the installed one where that is recent enough, and otherwise its pinned
# release, linked statically.
include(FetchContent)
include(${CMAKE_CURRENT_LIST_DIR}/Releases.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Torch.cmake)

set(HGCN_TORCH_ROOT "" CACHE PATH "The folder with Torch's lib/ and include/; by default, Python's")
set(HGCN_DEPENDENCY_DIR "$ENV{HGCN_DEPENDENCY_DIR}" CACHE PATH
  "A folder with NAME.tar.gz or NAME/ for each dependency to fetch, used instead of the network")

# Sets `source` to the unpacked release.
function(hgcn_fetch name)
  set(url ${HGCN_${name}_URL})
  if(HGCN_DEPENDENCY_DIR)
    set(url ${HGCN_DEPENDENCY_DIR}/${name}.tar.gz)
    if(IS_DIRECTORY ${HGCN_DEPENDENCY_DIR}/${name})
      message(STATUS "${name}: not installed; using ${HGCN_DEPENDENCY_DIR}/${name}")
      set(source ${HGCN_DEPENDENCY_DIR}/${name} PARENT_SCOPE)
      return()
    elseif(NOT EXISTS ${url})
      message(FATAL_ERROR "${name} is not installed. Save ${HGCN_${name}_URL} as ${url}.")
    endif()
  endif()
  message(STATUS "${name}: not installed; fetching ${url}")
  # A SOURCE_SUBDIR that does not exist leaves it to the caller to add the project, or not.
  FetchContent_Declare(${name} URL ${url} URL_HASH SHA256=${HGCN_${name}_SHA256} TLS_VERIFY ON
    DOWNLOAD_EXTRACT_TIMESTAMP OFF SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
  FetchContent_GetProperties(${name} SOURCE_DIR source)
  set(source ${source} PARENT_SCOPE)
endfunction()

function(hgcn_fetch_headers name folder)
  hgcn_fetch(${name})
  add_library(${name}::${name} INTERFACE IMPORTED)
  target_include_directories(${name}::${name} INTERFACE ${source}/${folder})
endfunction()

# The further arguments are the project's options to turn off.
function(hgcn_fetch_library name)
  hgcn_fetch(${name})
  foreach(option BUILD_SHARED_LIBS BUILD_TESTING ${ARGN})
    set(${option} OFF)
  endforeach()
  set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)
  add_subdirectory(${source} ${PROJECT_BINARY_DIR}/fetched/${name} EXCLUDE_FROM_ALL SYSTEM)
endfunction()

find_package(Python 3.11 COMPONENTS Interpreter OPTIONAL_COMPONENTS Development.Module)
if(Python_Interpreter_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/bindings/torch_pin.py
    OUTPUT_VARIABLE python_torch OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(python_torch)
  hgcn_locate_torch(HGCN_TORCH_DIR PATHS ${python_torch}/lib NO_DEFAULT_PATH)
else()
  hgcn_locate_torch(HGCN_TORCH_DIR)
endif()
hgcn_import_torch(${HGCN_TORCH_DIR})
message(STATUS "Torch ${HGCN_TORCH_VERSION}: ${HGCN_TORCH_DIR}")

# pip supplies pybind11 for a wheel. Otherwise the package is built where Python has what it needs.
set(can_build_python OFF)
if(python_torch AND Python_Development.Module_FOUND)
  find_package(pybind11 3 QUIET HINTS ${Python_SITELIB})
  if(pybind11_FOUND)
    set(can_build_python ${PROJECT_IS_TOP_LEVEL})
  endif()
endif()
option(HGCN_BUILD_PYTHON "Build the Python package" ${can_build_python})
if(HGCN_BUILD_PYTHON AND NOT pybind11_FOUND)
  message(FATAL_ERROR "The Python package needs Python 3.11 or later with its headers, torch and "
    "pybind11 3.")
endif()

# Two OpenMP runtimes in one process would each start a full set of threads, so the one that Torch
# ships, if any, replaces the compiler's.
find_package(OpenMP REQUIRED COMPONENTS CXX)
file(GLOB torch_openmp ${HGCN_TORCH_DIR}/lib/libgomp*.so.1)
if(torch_openmp AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set_target_properties(OpenMP::OpenMP_CXX PROPERTIES INTERFACE_LINK_LIBRARIES ${torch_openmp})
endif()

find_package(Iconv REQUIRED)

find_package(ZLIB QUIET)
if(NOT ZLIB_FOUND)
  hgcn_fetch_library(ZLIB ZLIB_BUILD_SHARED ZLIB_BUILD_TESTING ZLIB_INSTALL)
  add_library(ZLIB::ZLIB INTERFACE IMPORTED GLOBAL)
  target_link_libraries(ZLIB::ZLIB INTERFACE zlibstatic)
  # libzip looks for zlib again.
  file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/zlib-config.cmake "")
  file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/zlib-config-version.cmake
    "set(PACKAGE_VERSION_COMPATIBLE TRUE)")
endif()

find_package(fmt 11 QUIET)
if(NOT fmt_FOUND)
  hgcn_fetch_library(fmt FMT_INSTALL FMT_MODULE)
endif()

find_package(yaml-cpp 0.8 QUIET)
if(NOT yaml-cpp_FOUND)
  hgcn_fetch_library(yaml-cpp YAML_CPP_BUILD_CONTRIB YAML_CPP_BUILD_TOOLS YAML_CPP_FORMAT_SOURCE)
  # Release 0.8.0 uses the fixed-width integers without including them, which g++ 15 refuses.
  target_compile_options(yaml-cpp PRIVATE -include cstdint)
endif()

find_package(hwy 1.3 QUIET)
if(NOT hwy_FOUND)
  hgcn_fetch_library(hwy HWY_ENABLE_CONTRIB HWY_ENABLE_EXAMPLES HWY_ENABLE_INSTALL HWY_ENABLE_TESTS)
  if(NOT TARGET hwy::hwy)
    add_library(hwy::hwy ALIAS hwy)
  endif()
endif()

find_package(nlohmann_json 3.11 QUIET)
if(NOT nlohmann_json_FOUND)
  hgcn_fetch_headers(nlohmann_json include)
endif()

find_package(CLI11 2.4 QUIET)
if(NOT CLI11_FOUND)
  hgcn_fetch_headers(CLI11 include)
endif()

find_package(indicators QUIET)
if(NOT indicators_FOUND)
  hgcn_fetch_headers(indicators include)
endif()

find_path(XXHASH_INCLUDE_DIR xxhash.h)
if(NOT XXHASH_INCLUDE_DIR)
  hgcn_fetch(xxhash)
  set(XXHASH_INCLUDE_DIR ${source})
endif()

if(HGCN_WITH_ARCHIVES)
  find_package(pugixml 1.12 QUIET)
  if(NOT pugixml_FOUND)
    hgcn_fetch_library(pugixml)
  endif()

  # libzip's own CMake package fails where its command-line tools are packaged apart.
  find_library(LIBZIP_LIBRARY zip)
  find_path(LIBZIP_INCLUDE_DIR zipconf.h)
  if(LIBZIP_LIBRARY AND LIBZIP_INCLUDE_DIR)
    add_library(libzip::zip UNKNOWN IMPORTED)
    set_target_properties(libzip::zip PROPERTIES
      IMPORTED_LOCATION ${LIBZIP_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${LIBZIP_INCLUDE_DIR})
  else()
    hgcn_fetch_library(libzip BUILD_DOC BUILD_EXAMPLES BUILD_OSSFUZZ BUILD_REGRESS BUILD_TOOLS
      ENABLE_BZIP2 ENABLE_COMMONCRYPTO ENABLE_GNUTLS ENABLE_LZMA ENABLE_MBEDTLS ENABLE_OPENSSL
      ENABLE_ZSTD LIBZIP_DO_INSTALL)
  endif()
endif()

if(HGCN_BUILD_TESTS)
  find_package(GTest QUIET)
  if(NOT TARGET GTest::gtest)
    hgcn_fetch_library(GTest INSTALL_GTEST)
  elseif(NOT TARGET GTest::gmock)
    message(FATAL_ERROR "The installed GoogleTest lacks GoogleMock. Install that too, or pass "
      "-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON in a new build folder to fetch both.")
  endif()
endif()
