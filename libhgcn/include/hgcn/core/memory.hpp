#pragma once

#include <string>

namespace hgcn {

/// Bytes that this process may still take, within the machine's memory, its control group's limit
/// and its own address-space and data limits.
double available_memory();

/// Refuses work that cannot fit, before it starts. Throws `InputError`: "`what` needs about 12.3 GB
/// of memory, but 3.9 GB is available; `remedy`".
void require_memory(double bytes, const std::string& what, const std::string& remedy);

/// Asks for large pages behind memory that has not been touched yet. It then costs far fewer page
/// faults to fill, and fewer address translations to read. The system is free to ignore it.
void prefer_huge_pages(void* memory, std::size_t bytes);

}  // namespace hgcn
