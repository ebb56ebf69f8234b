#pragma once

#include <cstddef>
#include <cstdint>

#include <sys/mman.h>

namespace hgcn {

/// Asks for large pages behind memory that has not been touched yet. Rows that are read in random
/// order then cost far fewer address translations. The system is free to ignore it.
inline void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = 2U << 20U;
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory) % kHugePage;
  if (bytes > skipped) {
    ::madvise(static_cast<char*>(memory) + skipped, bytes - skipped, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace hgcn
