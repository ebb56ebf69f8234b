# Part of hgcn's build, and also a project of its own that uses an installed hgcn:
#   cmake -S examples -B my-build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build my-build
cmake_minimum_required(VERSION 3.25)
project(hgcn_examples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(hgcn REQUIRED)
endif()

foreach(example custom_model train_gclmi train_hgcnmda)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE hgcn::hgcn)
endforeach()
