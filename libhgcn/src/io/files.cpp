#include "hgcn/io/files.hpp"

#include <cerrno>
#include <cstdio>
#include <list>
#include <memory>
#include <random>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/memory.hpp"

namespace hgcn {
namespace {

namespace fs = std::filesystem;
using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

constexpr std::size_t kBufferSize = 1 << 20;
constexpr mode_t kAnyoneMayWrite = 0666;  // Before the umask.

std::string system_reason() {
  return std::generic_category().message(errno);
}

}  // namespace

AtomicFile::AtomicFile(const fs::path& target) : target_(target) {
  std::error_code ignored;
  const fs::file_status earlier = fs::status(target, ignored);
  if (fs::exists(earlier) && !fs::is_regular_file(earlier)) {
    descriptor_ = ::open(target.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    if (fs::exists(earlier)) {
      target_ = fs::canonical(target);  // Replace the file that a link points to, not the link.
    }
    fs::create_directories(target_.parent_path(), ignored);
    std::random_device entropy;
    temporary_ =
        target_.parent_path() / fmt::format(".hgcn-{:08x}{:08x}.partial", entropy(), entropy());
    descriptor_ =
        ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kAnyoneMayWrite);
  }
  if (descriptor_ < 0) {
    throw InputError(failure());
  }
  if (fs::is_regular_file(earlier)) {
    fs::permissions(temporary_, earlier.permissions(), ignored);
  }
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) {
    ::close(descriptor_);
  }
  if (!temporary_.empty()) {
    ::unlink(temporary_.c_str());
  }
}

void AtomicFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() < kBufferSize) {
    buffer_ += bytes;
    return;
  }
  send(std::exchange(buffer_, {}));
  send(bytes);
}

void AtomicFile::send(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EINTR) {
      throw Error(failure());
    }
  }
}

void AtomicFile::finish() {
  send(std::exchange(buffer_, {}));
  if (!temporary_.empty() && descriptor_ >= 0 &&
      (::fsync(descriptor_) != 0 || ::close(std::exchange(descriptor_, -1)) != 0)) {
    throw Error(failure());
  }
}

void AtomicFile::commit() {
  finish();
  if (!temporary_.empty() && ::rename(temporary_.c_str(), target_.c_str()) != 0) {
    throw Error(failure());
  }
  temporary_.clear();
}

std::string AtomicFile::failure() const {
  return fmt::format("{}: cannot write: {}", target_.string(), system_reason());
}

void write_file(const fs::path& file, std::string_view bytes) {
  AtomicFile output(file);
  output.write(bytes);
  output.commit();
}

void write_files(const std::map<fs::path, std::string>& files) {
  std::list<AtomicFile> outputs;
  for (const auto& [file, bytes] : files) {
    outputs.emplace_back(file).write(bytes);
    outputs.back().finish();
  }
  for (AtomicFile& output : outputs) {
    output.commit();
  }
}

std::string read_file(const fs::path& file, std::size_t limit) {
  const auto fail = [&](const std::string& cause) {
    return InputError(fmt::format("{}: cannot read: {}", file.string(), cause));
  };
  const Stream stream(std::fopen(file.c_str(), "rbe"), std::fclose);
  if (!stream) {
    throw fail(system_reason());
  }
  std::string bytes;
  std::error_code no_size;
  if (const auto size = fs::file_size(file, no_size); !no_size && size <= limit) {
    require_memory(static_cast<double>(size), "reading " + file.string(),
                   "use a machine with more");
    bytes.reserve(size);
  }
  std::string piece(kBufferSize, '\0');
  while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), stream.get())) {
    if (bytes.size() + count > limit) {
      throw fail(
          fmt::format("it is larger than the limit of {} bytes; is it the right file?", limit));
    }
    bytes.append(piece, 0, count);
  }
  if (std::ferror(stream.get()) != 0) {
    throw fail(system_reason());
  }
  return bytes;
}

SharedBytes share(std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  return {*owner, owner};
}

SharedBytes map_file(const fs::path& file) {
  std::error_code no_size;
  const std::size_t size = fs::file_size(file, no_size);
  const Stream stream(no_size ? nullptr : std::fopen(file.c_str(), "rbe"), std::fclose);
  void* const start = stream ? ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE,
                                      ::fileno(stream.get()), 0)
                             : MAP_FAILED;
  if (start == MAP_FAILED) {
    return share(read_file(file));  // It reads a pipe, and names the cause of any fault.
  }
  return {{static_cast<const char*>(start), size},
          std::shared_ptr<void>(start, [size](void* mapped) { ::munmap(mapped, size); })};
}

}  // namespace hgcn
