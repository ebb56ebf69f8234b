hgcn_add_tests(ops similarity_test.cpp)
