hgcn_add_tests(models comparison_formula_test.cpp comparison_test.cpp)
hgcn_add_tests(models model_test.cpp)
