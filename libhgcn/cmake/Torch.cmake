# Torch's own CMake package demands the CUDA toolkit whenever Torch was built with CUDA. hgcn has
# no CUDA source and needs only the headers and three libraries, so it describes them itself.
# This file serves both the build and the installed package.

# Sets `result` to the folder that holds Torch's lib/ and include/: HGCN_TORCH_ROOT if given, else
# the first that `find_library` meets with the further arguments.
function(hgcn_locate_torch result)
  if(HGCN_TORCH_ROOT)
    find_library(c10_library c10 PATHS ${HGCN_TORCH_ROOT}/lib NO_DEFAULT_PATH NO_CACHE)
  else()
    find_library(c10_library c10 ${ARGN} NO_CACHE)
  endif()
  if(NOT c10_library)
    message(FATAL_ERROR "Torch was not found. Install it for the Python in use (pip install torch), "
      "or name a LibTorch folder with -DHGCN_TORCH_ROOT=DIR.")
  endif()
  # conda's torch/lib holds links to the libraries, whose own prefix has the headers.
  file(REAL_PATH ${c10_library} c10_library)
  cmake_path(GET c10_library PARENT_PATH libraries)
  cmake_path(GET libraries PARENT_PATH root)
  set(${result} ${root} PARENT_SCOPE)
endfunction()

# Defines the target hgcn::torch, and sets HGCN_TORCH_VERSION, for the Torch in `root`.
function(hgcn_import_torch root)
  set(headers ${root}/include)
  set(version 0)
  if(EXISTS ${headers}/torch/headeronly/version.h)
    file(READ ${headers}/torch/headeronly/version.h version_header)
    string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_header}")
  endif()
  if(version VERSION_LESS 2.11)
    message(FATAL_ERROR "hgcn needs Torch 2.11 or later; the one in ${root} is older.")
  endif()
  set(HGCN_TORCH_VERSION ${version} PARENT_SCOPE)

  # pip's torch and the LibTorch archive bundle fmt and pybind11 headers, which would shadow the
  # ones that are linked. A folder of links shows the compiler Torch's own headers alone.
  if(EXISTS ${root}/version.py OR EXISTS ${root}/build-version)
    set(headers ${CMAKE_BINARY_DIR}/torch-${version})
    file(MAKE_DIRECTORY ${headers})
    foreach(part ATen c10 caffe2 torch)
      file(CREATE_LINK ${root}/include/${part} ${headers}/${part} SYMBOLIC)
    endforeach()
  endif()

  add_library(hgcn::torch INTERFACE IMPORTED)
  target_include_directories(hgcn::torch INTERFACE ${headers} ${headers}/torch/csrc/api/include)
  # Nothing calls libtorch.so, but it is what loads the CUDA backend where there is one.
  target_link_libraries(hgcn::torch INTERFACE
    "-Wl,--push-state,--no-as-needed,\"${root}/lib/libtorch.so\",--pop-state"
    ${root}/lib/libtorch_cpu.so ${root}/lib/libc10.so)
endfunction()
