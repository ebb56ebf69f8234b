#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "io/records.hpp"

struct zip;

namespace hgcn {

/// A zip archive. Its open members keep it alive.
class Zip {
 public:
  /// `name` is what messages call it.
  Zip(const std::filesystem::path& file, std::string name);

  const std::string& name() const { return name_; }
  std::vector<std::string> members() const;
  bool contains(const std::string& member) const;
  std::unique_ptr<Bytes> open(const std::string& member) const;

 private:
  std::string name_;
  std::shared_ptr<zip> archive_;
  double size_ = 0;
};

/// The rows of the sheet that `sheet` names or numbers; by default, the one with a table.
std::unique_ptr<Records> sheet_records(const Zip& workbook, const Setting& sheet, bool one_column);

}  // namespace hgcn
