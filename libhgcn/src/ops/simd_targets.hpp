#pragma once

// Include before any Highway header. The kernels keep tiles in arrays of vectors, which scalable
// targets cannot do, and use only float arithmetic, to which the later x86 and Arm levels add
// nothing. That leaves AVX-512, AVX2, NEON and the compiler's baseline.
#define HWY_DISABLED_TARGETS                                                                      \
  (HWY_SCALAR | HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | \
   HWY_NEON_BF16 | HWY_ALL_SVE | HWY_RVV)
#define HWY_BROKEN_EMU128 0
