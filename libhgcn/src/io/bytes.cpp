#include "io/bytes.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <iconv.h>
#include <zlib.h>

#include "hgcn/core/error.hpp"
#include "hgcn/io/limits.hpp"

namespace hgcn {
namespace {

constexpr std::size_t kSmallestRead = 16;
constexpr std::size_t kPieceBytes = std::size_t{1} << 16U;

class Gunzip : public Bytes {
 public:
  Gunzip(std::unique_ptr<Bytes> packed, std::string name)
      : packed_(std::move(packed)), name_(std::move(name)) {
    constexpr int kGzipWindow = MAX_WBITS + 16;
    if (inflateInit2(&stream_, kGzipWindow) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~Gunzip() override { inflateEnd(&stream_); }

  std::size_t read(std::span<char> into) override {
    const std::size_t room = std::min(into.size(), kPieceBytes);
    stream_.next_out = reinterpret_cast<Bytef*>(into.data());
    stream_.avail_out = room;
    while (stream_.avail_out == room && refill()) {
      if (status_ == Z_STREAM_END) {
        inflateReset(&stream_);  // bgzip and `cat` put several members in one file.
      }
      status_ = inflate(&stream_, Z_NO_FLUSH);
      if (status_ != Z_OK && status_ != Z_STREAM_END) {
        throw InputError(name_ + ": the compressed data are damaged; download the file again");
      }
    }
    const std::size_t size = room - stream_.avail_out;
    if (size == 0 && status_ != Z_STREAM_END) {
      throw InputError(name_ + ": the compressed file is truncated; download it again");
    }
    check_unpacked_size(unpacked_size_ += size, packed_size_, name_);
    return size;
  }

 private:
  bool refill() {
    if (stream_.avail_in == 0) {
      stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
      stream_.avail_in = packed_->read(input_);
      packed_size_ += stream_.avail_in;
    }
    return stream_.avail_in > 0;
  }

  std::unique_ptr<Bytes> packed_;
  std::string name_;
  std::string input_ = std::string(kPieceBytes, '\0');
  z_stream stream_{};
  int status_ = Z_OK;
  double packed_size_ = 0;
  double unpacked_size_ = 0;
};

class Decode : public Bytes {
 public:
  Decode(std::unique_ptr<Bytes> encoded, std::string encoding, std::string name)
      : encoded_(std::move(encoded)),
        encoding_(std::move(encoding)),
        name_(std::move(name)),
        converter_(iconv_open("UTF-8", encoding_.c_str())) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
      throw InputError(
          fmt::format("{}: unknown `encoding: {}`; usual ones are windows-1252, "
                      "latin1, utf-16 and gbk",
                      name_, encoding_));
    }
  }
  ~Decode() override { iconv_close(converter_); }

  std::size_t read(std::span<char> into) override {
    char* out = into.data();
    std::size_t room = into.size();
    while (room == into.size()) {
      const bool more =
          pending_.size() >= kPieceBytes || encoded_->append_to(pending_, kPieceBytes);
      if (pending_.empty()) {
        break;
      }
      char* in = pending_.data();
      std::size_t left = pending_.size();
      const bool stopped = iconv(converter_, &in, &left, &out, &room) == static_cast<size_t>(-1);
      if (stopped && (errno == EILSEQ || (errno == EINVAL && !more))) {
        throw InputError(
            fmt::format("{}: the text is not {}; correct `encoding:`", name_, encoding_));
      }
      pending_.erase(0, pending_.size() - left);
    }
    return into.size() - room;
  }

 private:
  std::unique_ptr<Bytes> encoded_;
  std::string encoding_;
  std::string name_;
  std::string pending_;
  iconv_t converter_;
};

[[noreturn]] void fail_reading(const std::string& name) {
  throw InputError(
      fmt::format("{}: cannot be read: {}", name, std::generic_category().message(errno)));
}

}  // namespace

bool Bytes::append_to(std::string& text, std::size_t count) {
  const std::size_t before = text.size();
  std::size_t size = before;
  text.resize(before + count);
  for (std::size_t got = 1; got > 0 && text.size() - size >= kSmallestRead; size += got) {
    got = read(std::span(text).subspan(size));
  }
  text.resize(size);
  return size > before;
}

FileBytes::FileBytes(const std::filesystem::path& file, std::string name, Checksum& checksum)
    : stream_(std::fopen(file.c_str(), "rbe")),
      name_(std::move(name)),
      checksum_(checksum),
      start_(kSmallestRead, '\0') {
  if (!stream_) {
    fail_reading(name_);
  }
  start_.resize(read_stream(start_));
}

std::size_t FileBytes::read(std::span<char> into) {
  return std::exchange(started_, true) ? read_stream(into) : start_.copy(into.data(), into.size());
}

std::size_t FileBytes::read_stream(std::span<char> into) {
  if (std::feof(stream_.get()) != 0) {
    return 0;
  }
  const std::size_t size = std::fread(into.data(), 1, into.size(), stream_.get());
  if (std::ferror(stream_.get()) != 0) {
    fail_reading(name_);
  }
  checksum_.add({into.data(), size});
  return size;
}

std::unique_ptr<Bytes> gunzip(std::unique_ptr<Bytes> packed, const std::string& name) {
  return std::make_unique<Gunzip>(std::move(packed), name);
}

std::unique_ptr<Bytes> decode(std::unique_ptr<Bytes> encoded, const std::string& encoding,
                              const std::string& name) {
  return std::make_unique<Decode>(std::move(encoded), encoding, name);
}

void check_unpacked_size(double unpacked, double packed, const std::string& name) {
  if (unpacked > limits::kUnpackedBytes && unpacked > packed * limits::kUnpackedRatio) {
    throw InputError(fmt::format(
        "{}: it unpacks to at least {:.0f} MB, over the limit of {} times its size; if it is "
        "sound, unpack it yourself",
        name, unpacked / 1e6, limits::kUnpackedRatio));
  }
}

}  // namespace hgcn
