#include "io/zip.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <zip.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/cells.hpp"

namespace hgcn {
namespace {

[[noreturn]] void fail_archive(const std::string& name, const char* reason) {
  throw InputError(
      fmt::format("{}: the archive is truncated or damaged ({}); download it again", name, reason));
}

class MemberBytes : public Bytes {
 public:
  MemberBytes(std::shared_ptr<zip> archive, const std::string& member, std::string name,
              double archive_size)
      : archive_(std::move(archive)),
        file_(zip_fopen(archive_.get(), member.c_str(), 0), zip_fclose),
        name_(std::move(name)),
        archive_size_(archive_size) {
    zip_stat_t stated{};
    if (!file_ || zip_stat(archive_.get(), member.c_str(), 0, &stated) != 0) {
      fail_archive(name_, zip_strerror(archive_.get()));
    }
    check_unpacked_size(stated.size, archive_size_, name_);
  }

  std::size_t read(std::span<char> into) override {
    const zip_int64_t size = zip_fread(file_.get(), into.data(), into.size());
    if (size < 0) {
      fail_archive(name_, zip_file_strerror(file_.get()));
    }
    check_unpacked_size(unpacked_size_ += size, archive_size_, name_);
    return size;
  }

 private:
  std::shared_ptr<zip> archive_;
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_;
  std::string name_;
  double archive_size_;
  double unpacked_size_ = 0;
};

/// Folders, and what archivers and publishers put beside the data.
bool is_incidental(const std::string& member) {
  const std::string file = lower_case(std::filesystem::path(member).filename().string());
  return file.empty() || file.starts_with('.') || file.starts_with("readme") ||
         file.starts_with("licen");
}

std::string choose_member(const Zip& archive, const Setting& given) {
  std::vector<std::string> members = archive.members();
  if (given.given() && archive.contains(given.text())) {
    return given.text();
  }
  std::erase_if(members, is_incidental);
  if (!given.given() && members.size() == 1) {
    return members.front();
  }
  if (archive.contains("mimetype")) {
    throw InputError(archive.name() + ": an OpenDocument file; save it as .xlsx or .csv");
  }
  constexpr std::size_t kListed = 20;
  std::string listed;
  for (const std::string& member : std::span(members).first(std::min(members.size(), kListed))) {
    listed += (listed.empty() ? "" : ", ") + printable(member);
  }
  throw InputError(fmt::format("{}: name one of its {} files with `member:`: {}", archive.name(),
                               members.size(), listed));
}

}  // namespace

Zip::Zip(const std::filesystem::path& file, std::string name) : name_(std::move(name)) {
  std::error_code not_regular;
  size_ = std::filesystem::file_size(file, not_regular);
  if (not_regular) {
    throw InputError(name_ + ": an archive cannot be read from a pipe; save it as a file");
  }
  zip* const opened = zip_open(file.c_str(), ZIP_RDONLY, nullptr);
  if (opened == nullptr) {
    fail_archive(name_, "no list of its files");
  }
  archive_.reset(opened, zip_discard);
}

std::vector<std::string> Zip::members() const {
  std::vector<std::string> names;
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
    if (const char* const member = zip_get_name(archive_.get(), i, 0)) {
      names.emplace_back(member);
    }
  }
  return names;
}

bool Zip::contains(const std::string& member) const {
  return zip_name_locate(archive_.get(), member.c_str(), 0) >= 0;
}

std::unique_ptr<Bytes> Zip::open(const std::string& member) const {
  return std::make_unique<MemberBytes>(archive_, member, name_, size_);
}

std::unique_ptr<Records> archive_records(const std::filesystem::path& file, const std::string& name,
                                         const Setting& source, bool one_column) {
  const Zip archive(file, name);
  if (archive.contains("xl/workbook.xml")) {
    return sheet_records(archive, file_option(source, "sheet"), one_column);
  }
  const std::string member = choose_member(archive, file_option(source, "member"));
  return stored_text_records(archive.open(member), fmt::format("{}[{}]", name, printable(member)),
                             member, source, one_column);
}

}  // namespace hgcn
