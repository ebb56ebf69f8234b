# Most of a unit's compile time goes into the headers of Torch and the standard library, so compiling
# the files of one folder as one unit makes a first build several times faster. The price is that
# they must not define the same file-local name, and that an edit recompiles its whole folder.
option(HGCN_UNITY_BUILD "Compile the sources of each folder together" ON)

function(hgcn_unite_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${HGCN_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  get_target_property(base ${target} SOURCE_DIR)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    # Highway includes a file once for each instruction set.
    file(STRINGS ${source} includes_itself REGEX "hwy/foreach_target.h")
    if(NOT includes_itself)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
