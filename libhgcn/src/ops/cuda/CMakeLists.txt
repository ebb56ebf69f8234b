# CUDA graphs need Torch's CUDA libraries and CUDA's headers, but no CUDA compiler. pip's torch
# brings the headers in the packages nvidia-* and triton.
cmake_path(GET HGCN_TORCH_DIR PARENT_PATH packages)
file(GLOB header_folders ${packages}/nvidia/*/include ${packages}/triton/backends/nvidia/include)
set(toolkit $ENV{CUDA_HOME} /usr/local/cuda)
find_path(runtime_headers cuda_runtime_api.h HINTS ${header_folders} PATHS ${toolkit}
  PATH_SUFFIXES include NO_CACHE)
find_path(compiler_headers crt/host_defines.h HINTS ${header_folders} PATHS ${toolkit}
  PATH_SUFFIXES include NO_CACHE)
if(NOT (EXISTS ${HGCN_TORCH_DIR}/lib/libtorch_cuda.so AND runtime_headers AND compiler_headers))
  message(FATAL_ERROR "HGCN_CUDA_GRAPHS needs a CUDA build of Torch, and CUDA's headers from pip "
    "or from a toolkit in CUDA_HOME.")
endif()

add_library(hgcn_cuda MODULE replay.cpp)
target_include_directories(hgcn_cuda PRIVATE ../..)
target_include_directories(hgcn_cuda SYSTEM PRIVATE ${runtime_headers} ${compiler_headers})
target_link_libraries(hgcn_cuda PRIVATE hgcn::torch
  ${HGCN_TORCH_DIR}/lib/libtorch_cuda.so ${HGCN_TORCH_DIR}/lib/libc10_cuda.so)
install(TARGETS hgcn_cuda LIBRARY DESTINATION lib)

add_dependencies(hgcn hgcn_cuda)
target_compile_definitions(hgcn PRIVATE HGCN_CUDA_LIBRARY="$<TARGET_FILE_NAME:hgcn_cuda>")
