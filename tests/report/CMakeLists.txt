hgcn_add_tests(report evaluation_report_test.cpp ../eval/fixtures.cpp)
