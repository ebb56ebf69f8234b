#include "hgcn/eval/metrics.hpp"

// Highway's sort is compiled here from its header, for two key types and the targets that matter:
// its ready-made library holds every type for every target, and takes minutes to build.
#define VQSORT_ONLY_STATIC 1
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_SPR | HWY_AVX10_2)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eval/sort.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/contrib/sort/vqsort-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace hgcn::HWY_NAMESPACE {

void sort_floats(float* scores, std::size_t size) {
  hwy::HWY_NAMESPACE::VQSortStatic(scores, size, hwy::SortDescending());
}

void sort_doubles(double* scores, std::size_t size) {
  hwy::HWY_NAMESPACE::VQSortStatic(scores, size, hwy::SortDescending());
}

}  // namespace hgcn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hgcn {

HWY_EXPORT(sort_floats);
HWY_EXPORT(sort_doubles);

void sort_scores(std::span<float> scores) {
  HWY_DYNAMIC_DISPATCH(sort_floats)(scores.data(), scores.size());
}

void sort_scores(std::span<double> scores) {
  HWY_DYNAMIC_DISPATCH(sort_doubles)(scores.data(), scores.size());
}

}  // namespace hgcn
#endif
