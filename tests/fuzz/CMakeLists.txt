# A project of its own, since it needs clang and no Torch. tests/fuzz/run builds and runs it.
cmake_minimum_required(VERSION 3.25)
project(hgcn_fuzz VERSION 0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
foreach(package fmt hwy Iconv OpenMP nlohmann_json pugixml yaml-cpp ZLIB)
  find_package(${package} REQUIRED)
endforeach()
find_library(LIBZIP_LIBRARY zip REQUIRED)

set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link ${sanitizers})
add_compile_definitions(_GLIBCXX_ASSERTIONS HGCN_WITH_ARCHIVES)
add_link_options(-fsanitize=fuzzer ${sanitizers})

set(HGCN_WITH_ARCHIVES ON)
set(library ${PROJECT_SOURCE_DIR}/../../libhgcn)
add_library(hgcn STATIC)
target_include_directories(hgcn PUBLIC ${library}/include PRIVATE ${library}/src)
target_link_libraries(hgcn PUBLIC fmt::fmt hwy::hwy Iconv::Iconv OpenMP::OpenMP_CXX
  nlohmann_json::nlohmann_json
  pugixml::pugixml yaml-cpp::yaml-cpp ZLIB::ZLIB ${LIBZIP_LIBRARY})
foreach(area core io data)
  add_subdirectory(${library}/src/${area} ${area})
endforeach()
target_sources(hgcn PRIVATE harness.cpp)

foreach(target tables workbooks fasta configs model_files)
  add_executable(fuzz_${target} ${target}.cpp)
  target_link_libraries(fuzz_${target} PRIVATE hgcn)
endforeach()
