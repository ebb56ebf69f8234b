# The package is laid out in build/python as it is in a wheel, so that it can be imported from there.
set(package ${PROJECT_BINARY_DIR}/python/hgcn)

pybind11_add_module(hgcn_python NO_EXTRAS
  src/conversions.cpp
  src/evaluation.cpp
  src/model.cpp
  src/module.cpp
  src/study.cpp
)
target_link_libraries(hgcn_python PRIVATE hgcn)
hgcn_unite_folders(hgcn_python)
# These units only convert, and pybind11 is slow to optimise.
target_compile_options(hgcn_python PRIVATE -O1)
set(search_path $ORIGIN/lib ${CMAKE_INSTALL_RPATH})
list(FILTER search_path EXCLUDE REGEX "ORIGIN/\\.\\.")
set_target_properties(hgcn_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH "${search_path}")

file(CONFIGURE OUTPUT ${package}/torch_version.txt CONTENT "${HGCN_TORCH_VERSION}\n")
file(CREATE_LINK ../../bin ${package}/bin SYMBOLIC)
file(CREATE_LINK ../../lib ${package}/lib SYMBOLIC)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  hgcn/*.py hgcn/*.pyi hgcn/py.typed)
foreach(source _hgcn_launcher.py ${sources})
  set(copy ${PROJECT_BINARY_DIR}/python/${source})
  add_custom_command(OUTPUT ${copy} DEPENDS ${source}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${copy})
  target_sources(hgcn_python PRIVATE ${copy})
endforeach()

if(SKBUILD)
  install(TARGETS hgcn_python DESTINATION .)
  install(FILES ${package}/torch_version.txt DESTINATION .)
  install(DIRECTORY hgcn/ DESTINATION . PATTERN __pycache__ EXCLUDE)
  install(FILES _hgcn_launcher.py DESTINATION ${SKBUILD_PLATLIB_DIR})
endif()
