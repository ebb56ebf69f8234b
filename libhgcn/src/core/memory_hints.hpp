#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "hgcn/core/memory.hpp"

namespace hgcn {

template <class Value>
void reserve_on_huge_pages(std::vector<Value>& values, std::size_t count) {
  values.reserve(count);
  prefer_huge_pages(values.data(), count * sizeof(Value));
}

constexpr std::size_t kFloatsPerCacheLine = 16;

/// Starts to bring `count` floats into the cache.
inline void prefetch_to_read(const float* values, std::size_t count) {
  for (std::size_t i = 0; i < count; i += kFloatsPerCacheLine) {
    __builtin_prefetch(values + i);
  }
}

/// Likewise, and takes them away from other cores, which the first write would have to wait for.
inline void prefetch_to_write(const float* values, std::size_t count) {
  for (std::size_t i = 0; i < count; i += kFloatsPerCacheLine) {
#ifdef __x86_64__
    // Every x86-64 processor accepts this, but compilers emit it only for newer ones.
    asm volatile("prefetchw %0" : : "m"(values[i]));
#else
    __builtin_prefetch(values + i, 1);
#endif
  }
}

}  // namespace hgcn
