hgcn_add_tests(eval
  comparison_test.cpp
  fixtures.cpp
  jobs_test.cpp
  metrics_test.cpp
  splits_test.cpp
  tuning_test.cpp
)
