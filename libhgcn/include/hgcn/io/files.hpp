#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace hgcn {

/// A file that appears whole or not at all. Bytes go to a temporary file beside the target, and
/// `commit` renames it. Until then, whatever happens, an earlier file of that name is untouched.
/// Missing folders are created. A device or pipe, such as /dev/stdout, is written directly.
class AtomicFile {
 public:
  /// Throws `InputError` if nothing can be written there. Open it before long work, to fail early.
  explicit AtomicFile(const std::filesystem::path& target);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  /// These throw `Error` with the system's reason, such as a full disk.
  void write(std::string_view bytes);
  /// Puts every byte on the disk, so that only the renaming is left. `commit` does it if need be.
  void finish();
  void commit();

 private:
  void send(std::string_view bytes);
  std::string failure() const;

  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::string buffer_;
  int descriptor_ = -1;
};

/// Writes a whole file through `AtomicFile`.
void write_file(const std::filesystem::path& file, std::string_view bytes);

/// Writes files that belong together. None replaces an earlier one until all are on the disk.
void write_files(const std::map<std::filesystem::path, std::string>& files);

/// A whole file's bytes. Throws `InputError` if it cannot be read or has more than `limit`.
std::string read_file(const std::filesystem::path& file, std::size_t limit = std::string::npos);

/// Bytes, and what keeps them in memory.
struct SharedBytes {
  std::string_view bytes;
  std::shared_ptr<const void> owner;
};
SharedBytes share(std::string bytes);

/// As `read_file`, but without a copy. Keep it briefly: the file must not shrink meanwhile.
SharedBytes map_file(const std::filesystem::path& file);

}  // namespace hgcn
