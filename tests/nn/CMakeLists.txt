hgcn_add_tests(nn networks_test.cpp)
