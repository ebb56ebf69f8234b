# The library, its headers, the command and the package for find_package(hgcn). A wheel holds the
# same tree inside its hgcn/ folder.
include(CMakePackageConfigHelpers)

set(package_folder lib/cmake/hgcn)
install(TARGETS hgcn EXPORT hgcnTargets LIBRARY DESTINATION lib)
if(TARGET hgcn_cli)
  install(TARGETS hgcn_cli RUNTIME DESTINATION bin)
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/libhgcn/include/hgcn DESTINATION include)
install(EXPORT hgcnTargets NAMESPACE hgcn:: DESTINATION ${package_folder})

# JSON values cross the interface, so users get the very headers that the library was built with.
get_target_property(json_folders nlohmann_json::nlohmann_json INTERFACE_INCLUDE_DIRECTORIES)
list(GET json_folders 0 json_folder)
install(DIRECTORY ${json_folder}/nlohmann DESTINATION include/hgcn/bundled)

if(SKBUILD)
  set(torch_hint [[${PACKAGE_PREFIX_DIR}/../torch]])
else()
  set(torch_hint ${HGCN_TORCH_DIR})
endif()
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/hgcnConfig.cmake.in hgcnConfig.cmake
  INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(hgcnConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/Torch.cmake ${PROJECT_BINARY_DIR}/hgcnConfig.cmake
  ${PROJECT_BINARY_DIR}/hgcnConfigVersion.cmake DESTINATION ${package_folder})
