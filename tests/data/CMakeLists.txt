hgcn_add_tests(data seed_sites_test.cpp)
hgcn_add_tests(data databases_test.cpp large_lists_test.cpp lists_test.cpp load_test.cpp
  simulate_test.cpp)
target_link_libraries(test_data PRIVATE OpenMP::OpenMP_CXX)
if(HGCN_WITH_ARCHIVES)
  target_compile_definitions(test_data PRIVATE HGCN_WITH_ARCHIVES)
endif()
