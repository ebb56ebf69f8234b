add_library(hgcn SHARED)
add_library(hgcn::hgcn ALIAS hgcn)
target_compile_features(hgcn PUBLIC cxx_std_20)
target_compile_options(hgcn PRIVATE -fno-semantic-interposition -fno-math-errno)
target_include_directories(hgcn
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
         $<INSTALL_INTERFACE:include/hgcn/bundled>
  PRIVATE src)
target_include_directories(hgcn SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(hgcn
  PUBLIC hgcn::torch $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
  PRIVATE fmt::fmt yaml-cpp::yaml-cpp hwy::hwy ZLIB::ZLIB Iconv::Iconv OpenMP::OpenMP_CXX
          ${CMAKE_DL_LIBS})
# Dependencies that are linked statically must not meet the copies inside Torch.
target_link_options(hgcn PRIVATE LINKER:--exclude-libs,ALL)
# Nor may the unoptimised copy of a template in a calling program replace the library's own.
target_link_options(hgcn PRIVATE LINKER:-Bsymbolic-functions)
if(HGCN_WITH_ARCHIVES)
  target_compile_definitions(hgcn PRIVATE HGCN_WITH_ARCHIVES)
  target_link_libraries(hgcn PRIVATE pugixml::pugixml libzip::zip)
endif()

foreach(area core io data ops nn models eval report pipeline)
  add_subdirectory(src/${area})
endforeach()
hgcn_unite_folders(hgcn)

add_subdirectory(cli)
hgcn_unite_folders(hgcn_cli)
