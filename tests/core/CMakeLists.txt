hgcn_add_tests(core core_test.cpp)
