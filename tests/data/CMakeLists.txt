hgcn_add_tests(data seed_sites_test.cpp)
