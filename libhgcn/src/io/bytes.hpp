#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "hgcn/io/checksum.hpp"

namespace hgcn {

/// Bytes that are read once, in order. Faults are `InputError`s that name the file.
class Bytes {
 public:
  virtual ~Bytes() = default;
  /// Fills the start of `into`, which holds at least 16 bytes; 0 means the end.
  virtual std::size_t read(std::span<char> into) = 0;

  /// Appends up to `count` bytes, fewer only near the end; false if there were none.
  bool append_to(std::string& text, std::size_t count);
};

/// A file or pipe as it is stored.
class FileBytes : public Bytes {
 public:
  /// Every byte that is read goes to `checksum`, which must outlive this.
  FileBytes(const std::filesystem::path& file, std::string name, Checksum& checksum);

  /// The first few bytes, which tell the kind of file; `read` still gives them.
  const std::string& start() const { return start_; }
  std::size_t read(std::span<char> into) override;

 private:
  std::size_t read_stream(std::span<char> into);

  struct Close {
    void operator()(std::FILE* stream) const { std::fclose(stream); }
  };
  std::unique_ptr<std::FILE, Close> stream_;
  std::string name_;
  Checksum& checksum_;
  std::string start_;
  bool started_ = false;
};

std::unique_ptr<Bytes> gunzip(std::unique_ptr<Bytes> packed, const std::string& name);

/// The text in UTF-8. `encoding` is any name that iconv knows.
std::unique_ptr<Bytes> decode(std::unique_ptr<Bytes> encoded, const std::string& encoding,
                              const std::string& name);

/// Refuses a file that unpacks past the limits.
void check_unpacked_size(double unpacked, double packed, const std::string& name);

}  // namespace hgcn
