#include "hgcn/core/memory.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "hgcn/core/error.hpp"

namespace hgcn {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();
constexpr double kKilobyte = 1024;

/// The number that follows `label` in one of the kernel's status files, or its first number.
std::optional<double> kernel_figure(const std::filesystem::path& file,
                                    const std::string& label = "") {
  std::ifstream stream(file);
  for (std::string word; word != label && stream >> word;) {
  }
  double value = 0;
  return stream >> value ? std::optional(value) : std::nullopt;
}

double held(const std::string& label) {
  return kernel_figure("/proc/self/status", label).value_or(0) * kKilobyte;
}

double process_limit(int resource) {
  rlimit limit{};
  getrlimit(resource, &limit);
  return limit.rlim_cur == RLIM_INFINITY ? kUnlimited : static_cast<double>(limit.rlim_cur);
}

/// The tightest limit of this process's control group and its ancestors, as batch systems set them.
double group_limit() {
  double limit = kUnlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (line.starts_with("0::/")) {
      std::filesystem::path folder = "/sys/fs/cgroup";
      for (const auto& part : std::filesystem::path("./" + line.substr(4))) {
        folder /= part;
        limit = std::min(limit, kernel_figure(folder / "memory.max").value_or(kUnlimited));
      }
    }
  }
  return limit;
}

}  // namespace

double available_memory() {
  const double machine = kernel_figure("/proc/meminfo", "MemAvailable:").value_or(kUnlimited);
  return std::max(0.0, std::min({machine * kKilobyte, group_limit() - held("RssAnon:"),
                                 process_limit(RLIMIT_AS) - held("VmSize:"),
                                 process_limit(RLIMIT_DATA) - held("VmData:")}));
}

void require_memory(double bytes, const std::string& what, const std::string& remedy) {
  constexpr double kAlwaysFits = 32e6;
  constexpr double kGigabyte = 1e9;
  if (bytes < kAlwaysFits) {
    return;
  }
  if (const double available = available_memory(); bytes > available) {
    throw InputError(
        fmt::format("{} needs about {:.1f} GB of memory, but {:.1f} GB is available; {}", what,
                    bytes / kGigabyte, available / kGigabyte, remedy));
  }
}

void prefer_huge_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t kHugePage = 2U << 20U;
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory) % kHugePage;
  if (bytes >= skipped + kHugePage) {
    ::madvise(static_cast<char*>(memory) + skipped, bytes - skipped, MADV_HUGEPAGE);
  }
}

}  // namespace hgcn
