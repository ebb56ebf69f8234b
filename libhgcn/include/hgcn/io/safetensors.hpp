#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hgcn/core/memory.hpp"
#include "hgcn/io/files.hpp"

namespace hgcn {

enum class Element { Bool, U8, I32, I64, F32, F64 };

/// A dense, row-major array. `owner` keeps `bytes` alive; if it is null, the caller does.
struct Array {
  Element element = Element::U8;
  std::vector<std::int64_t> shape;
  std::string_view bytes;
  std::shared_ptr<const void> owner;
};

/// The content of a safetensors file.
struct Archive {
  std::map<std::string, std::string> metadata;
  std::map<std::string, Array> arrays;

  /// Stores a list of plain values, each of which is one or more `element`s.
  template <class Value>
  void put(const std::string& name, Element element, std::vector<Value> values) {
    const auto kept = std::make_shared<const std::vector<Value>>(std::move(values));
    put_bytes(name, element, sizeof(Value),
              {reinterpret_cast<const char*>(kept->data()), kept->size() * sizeof(Value)}, kept);
  }

  /// What `put` stored. Throws `InputError` if it is absent or of another kind.
  template <class Value>
  std::vector<Value> get(const std::string& name, Element element) const {
    const std::string_view bytes = get_bytes(name, element, sizeof(Value));
    std::vector<Value> values;
    values.reserve(bytes.size() / sizeof(Value));
    prefer_huge_pages(values.data(), bytes.size());
    values.resize(bytes.size() / sizeof(Value));
    bytes.copy(reinterpret_cast<char*>(values.data()), bytes.size());
    return values;
  }

  /// Throws `InputError` if the entry is absent.
  const std::string& text(const std::string& key) const;

 private:
  void put_bytes(const std::string& name, Element element, std::size_t value_size,
                 std::string_view bytes, std::shared_ptr<const void> owner);
  std::string_view get_bytes(const std::string& name, Element element,
                             std::size_t value_size) const;
};

/// Passes the bytes of a safetensors file to `sink`, piece by piece. The metadata gains a
/// `checksum` of everything else in the file.
void write_archive(const Archive& archive, const std::function<void(std::string_view)>& sink);
std::string archive_bytes(const Archive& archive);
/// Writes it atomically.
void save_archive(const Archive& archive, const std::filesystem::path& file);

/// Checks every offset, shape and the checksum. Throws `InputError` with the cause.
/// `check_format` sees the metadata first, since a newer format may have another kind of checksum.
Archive parse_archive(std::string bytes,
                      const std::function<void(const Archive&)>& check_format = {});
Archive parse_archive(const SharedBytes& file,
                      const std::function<void(const Archive&)>& check_format = {});

}  // namespace hgcn
