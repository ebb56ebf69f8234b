hgcn_add_tests(ops similarity_test.cpp)
hgcn_add_tests(ops
  node2vec_test.cpp
  products_test.cpp
  skipgram_kernel_test.cpp
  walks_test.cpp
)
target_link_libraries(test_ops PRIVATE hwy::hwy)
