hgcn_add_tests(models comparison_formula_test.cpp comparison_test.cpp)
hgcn_add_tests(models model_test.cpp)
hgcn_add_tests(models fusion_parts_test.cpp fusion_test.cpp)
target_include_directories(test_models PRIVATE ${PROJECT_SOURCE_DIR}/libhgcn/src)
