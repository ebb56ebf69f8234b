#include "hgcn/io/safetensors.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "hgcn/core/error.hpp"
#include "hgcn/io/checksum.hpp"
#include "hgcn/io/files.hpp"

namespace hgcn {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

struct ElementInfo {
  Element element;
  const char* name;
  std::size_t size;
};

/// Widest first: written in this order, every array is aligned.
constexpr std::array<ElementInfo, 6> kElements = {{{Element::F64, "F64", 8},
                                                   {Element::I64, "I64", 8},
                                                   {Element::F32, "F32", 4},
                                                   {Element::I32, "I32", 4},
                                                   {Element::U8, "U8", 1},
                                                   {Element::Bool, "BOOL", 1}}};
constexpr const char* kMetadata = "__metadata__";
constexpr const char* kChecksum = "checksum";
constexpr std::size_t kLengthSize = sizeof(std::uint64_t);
constexpr std::uint64_t kLargestHeader = 100'000'000;  // The format's own limit.
constexpr int kHeaderDepth = 3;

const ElementInfo& info(Element element) {
  return *std::ranges::find(kElements, element, &ElementInfo::element);
}

/// Covers content and not layout, so a file that another tool has rewritten unchanged still opens.
std::string content_checksum(const Archive& archive) {
  Checksum checksum;
  const auto add = [&](std::string_view part) {
    checksum.add(fmt::format("{}:", part.size())).add(part);
  };
  for (const auto& [key, value] : archive.metadata) {
    if (key != kChecksum) {
      add(key);
      add(value);
    }
  }
  for (const auto& [name, array] : archive.arrays) {
    add(name);
    add(info(array.element).name);
    add(nlohmann::json(array.shape).dump());
    add(array.bytes);
  }
  return "xxh128:" + checksum.hex();
}

nlohmann::json parse_header(std::string_view& file) {
  if (file.size() <= kLengthSize || file[kLengthSize] != '{') {
    throw InputError("not a safetensors file, or cut short");
  }
  std::uint64_t length = 0;
  std::memcpy(&length, file.data(), kLengthSize);
  file.remove_prefix(kLengthSize);
  if (length > file.size() || length > kLargestHeader) {
    throw InputError(fmt::format("cut short or damaged: the header takes {} bytes, but {} follow",
                                 length, file.size()));
  }
  const std::string_view header = file.substr(0, length);
  file.remove_prefix(length);
  return nlohmann::json::parse(header, [](int depth, auto /*event*/, auto& /*value*/) {
    if (depth > kHeaderDepth) {
      throw InputError("damaged: the header is nested too deeply");
    }
    return true;
  });
}

std::vector<std::int64_t> sizes(const nlohmann::json& list) {
  const auto is_size = [](const nlohmann::json& item) {
    return item.is_number_unsigned() && item.get<std::int64_t>() >= 0;
  };
  if (!list.is_array() || !std::all_of(list.begin(), list.end(), is_size)) {
    throw InputError("damaged: a shape or offset is not a list of sizes");
  }
  return list.get<std::vector<std::int64_t>>();
}

Array parse_array(const std::string& name, const nlohmann::json& entry, std::string_view data) {
  const auto kind =
      std::ranges::find(kElements, entry.at("dtype").get<std::string>(), &ElementInfo::name);
  const auto offsets = sizes(entry.at("data_offsets"));
  if (kind == kElements.end() || offsets.size() != 2 || offsets[0] > offsets[1]) {
    throw InputError(fmt::format("damaged: '{}' has an unknown type or bad offsets", name));
  }
  if (offsets[1] > std::ssize(data)) {
    throw InputError(
        fmt::format("cut short: '{}' ends at byte {} of {}", name, offsets[1], data.size()));
  }
  Array array{kind->element, sizes(entry.at("shape")),
              data.substr(offsets[0], offsets[1] - offsets[0])};
  auto expected = static_cast<std::int64_t>(kind->size);
  bool overflow = false;
  for (const std::int64_t size : array.shape) {
    overflow = overflow || __builtin_mul_overflow(expected, size, &expected);
  }
  if (overflow || expected != std::ssize(array.bytes)) {
    throw InputError(fmt::format("damaged: the shape of '{}' does not match its bytes", name));
  }
  return array;
}

}  // namespace

const std::string& Archive::text(const std::string& key) const {
  const auto found = metadata.find(key);
  if (found == metadata.end()) {
    throw InputError(fmt::format("not written by hgcn, or damaged: its metadata has no '{}'", key));
  }
  return found->second;
}

void Archive::put_bytes(const std::string& name, Element element, std::size_t value_size,
                        std::string_view bytes, std::shared_ptr<const void> owner) {
  std::vector<std::int64_t> shape = {static_cast<std::int64_t>(bytes.size() / value_size)};
  if (value_size > info(element).size) {
    shape.push_back(static_cast<std::int64_t>(value_size / info(element).size));
  }
  arrays[name] = {element, std::move(shape), bytes, std::move(owner)};
}

std::string_view Archive::get_bytes(const std::string& name, Element element,
                                    std::size_t value_size) const {
  const auto found = arrays.find(name);
  if (found == arrays.end() || found->second.element != element ||
      found->second.bytes.size() % value_size != 0) {
    throw InputError(
        fmt::format("damaged: expected an array '{}' of {}", name, info(element).name));
  }
  return found->second.bytes;
}

void write_archive(const Archive& archive, const std::function<void(std::string_view)>& sink) {
  nlohmann::json header = {{kMetadata, archive.metadata}};
  header[kMetadata][kChecksum] = content_checksum(archive);
  std::vector<std::string_view> data;
  std::size_t offset = 0;
  for (const ElementInfo& kind : kElements) {
    for (const auto& [name, array] : archive.arrays) {
      if (array.element == kind.element) {
        header[name] = {{"dtype", kind.name},
                        {"shape", array.shape},
                        {"data_offsets", {offset, offset + array.bytes.size()}}};
        offset += array.bytes.size();
        data.push_back(array.bytes);
      }
    }
  }
  std::string text = header.dump();
  text.append(-text.size() % kLengthSize, ' ');
  const std::uint64_t length = text.size();
  sink({reinterpret_cast<const char*>(&length), kLengthSize});
  sink(text);
  std::ranges::for_each(data, sink);
}

std::string archive_bytes(const Archive& archive) {
  std::string bytes;
  write_archive(archive, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

void save_archive(const Archive& archive, const std::filesystem::path& file) {
  AtomicFile output(file);
  write_archive(archive, [&](std::string_view piece) { output.write(piece); });
  output.commit();
}

Archive parse_archive(std::string bytes, const std::function<void(const Archive&)>& check_format) {
  return parse_archive(share(std::move(bytes)), check_format);
}

Archive parse_archive(const SharedBytes& file,
                      const std::function<void(const Archive&)>& check_format) try {
  std::string_view data = file.bytes;
  nlohmann::json header = parse_header(data);
  Archive archive;
  archive.metadata = header.value(kMetadata, archive.metadata);
  header.erase(kMetadata);
  if (check_format) {
    check_format(archive);
  }
  std::size_t used = 0;
  for (const auto& entry : header.items()) {
    Array& array = archive.arrays[entry.key()] = parse_array(entry.key(), entry.value(), data);
    array.owner = file.owner;
    used += array.bytes.size();
  }
  if (used != data.size()) {
    throw InputError(
        fmt::format("damaged: its arrays take {} bytes, but it holds {}", used, data.size()));
  }
  if (archive.text(kChecksum) != content_checksum(archive)) {
    throw InputError("altered or damaged: the content does not match its checksum");
  }
  archive.metadata.erase(kChecksum);
  return archive;
} catch (const nlohmann::json::exception&) {
  throw InputError("damaged: the header is not that of a safetensors file");
}

}  // namespace hgcn
