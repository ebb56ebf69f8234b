# Adds sources to the executable test_<area>, which ctest runs as one test.
function(hgcn_add_tests area)
  if(NOT TARGET test_${area})
    add_executable(test_${area})
    target_include_directories(test_${area} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(test_${area} PRIVATE hgcn GTest::gmock GTest::gtest_main)
    # Tests spend their time in the library, so optimising them would only slow the build.
    target_compile_options(test_${area} PRIVATE -O0)
    add_test(NAME ${area} COMMAND test_${area} --gtest_brief=1)
    set_tests_properties(${area} PROPERTIES ENVIRONMENT HGCN_CACHE=${PROJECT_BINARY_DIR}/test-cache)
  endif()
  target_sources(test_${area} PRIVATE ${ARGN})
endfunction()

foreach(area core io data ops nn models eval report pipeline)
  add_subdirectory(${area})
endforeach()
