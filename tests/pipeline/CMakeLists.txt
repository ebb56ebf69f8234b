hgcn_add_tests(pipeline predict_test.cpp)
