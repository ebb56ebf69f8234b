hgcn_add_tests(pipeline predict_test.cpp)
hgcn_add_tests(pipeline evaluate_test.cpp ../eval/fixtures.cpp)
