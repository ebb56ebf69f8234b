hgcn_add_tests(cuda device_test.cpp stand_in.cpp)
