#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include <zlib.h>

namespace hgcn::testing {

inline std::string gzip(std::string_view bytes) {
  constexpr int kGzipWindow = MAX_WBITS + 16;
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, kGzipWindow, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

/// An uncompressed zip archive of files by name.
inline std::string zip(const std::map<std::string, std::string>& files) {
  const auto u16 = [](std::size_t value) {
    return std::string{static_cast<char>(value), static_cast<char>(value >> 8U)};
  };
  const auto u32 = [&](std::size_t value) { return u16(value) + u16(value >> 16U); };
  std::string entries;
  std::string directory;
  for (const auto& [name, bytes] : files) {
    const auto sum = crc32(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    const std::string fields = u16(20) + u32(0) + u32(0) + u32(sum) + u32(bytes.size()) +
                               u32(bytes.size()) + u16(name.size()) + u16(0);
    directory.append("PK\1\2").append(u16(20)).append(fields).append(10, '\0');
    directory.append(u32(entries.size())).append(name);
    entries.append("PK\3\4").append(fields).append(name).append(bytes);
  }
  return entries + directory + "PK\5\6" + u32(0) + u16(files.size()) + u16(files.size()) +
         u32(directory.size()) + u32(entries.size()) + u16(0);
}

/// The parts of a workbook with one sheet, called Links, of these `<row>` elements.
inline std::map<std::string, std::string> workbook_parts(const std::string& rows) {
  return {{"xl/workbook.xml",
           R"(<workbook><sheets><sheet name="Links" r:id="a"/></sheets></workbook>)"},
          {"xl/_rels/workbook.xml.rels",
           R"(<Relationships><Relationship Id="a" Target="sheet.xml"/></Relationships>)"},
          {"xl/sheet.xml", "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"}};
}

}  // namespace hgcn::testing
