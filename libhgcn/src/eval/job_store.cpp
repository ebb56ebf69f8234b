#include "eval/job_store.hpp"

#include <algorithm>
#include <typeinfo>

#include <fmt/format.h>
#include <link.h>
#include <nlohmann/json.hpp>

#include "hgcn/data/study_archive.hpp"
#include "hgcn/io/checksum.hpp"
#include "hgcn/io/files.hpp"
#include "hgcn/models/model.hpp"
#include "hgcn/ops/device.hpp"

namespace hgcn {
namespace {

/// A checksum of the machine code and build notes of the binary that defines `type`. It is taken
/// from memory, since the file may have been rebuilt while a notebook was running.
std::string build_of(const std::type_info& type) {
  struct Query {
    std::uintptr_t address;
    Checksum checksum;
  } query{reinterpret_cast<std::uintptr_t>(&type)};
  dl_iterate_phdr(
      [](dl_phdr_info* binary, std::size_t, void* data) {
        auto& [address, checksum] = *static_cast<Query*>(data);
        const std::span segments(binary->dlpi_phdr, binary->dlpi_phnum);
        const auto holds_address = [&, offset = address - binary->dlpi_addr](const auto& segment) {
          return segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz;
        };
        if (std::ranges::none_of(segments, holds_address)) {
          return 0;
        }
        for (const auto& segment : segments) {
          if (segment.p_type == PT_NOTE || (segment.p_type == PT_LOAD && segment.p_flags & PF_X)) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
            checksum.add({reinterpret_cast<const char*>(binary->dlpi_addr + segment.p_vaddr),
                          segment.p_filesz});
          }
        }
        return 1;
      },
      &query);
  return query.checksum.hex();
}

std::string seal(const std::filesystem::path& file, const Json& result) {
  return Checksum().add(file.filename().string()).add(result.dump()).hex();
}

struct InThisLibrary {};

}  // namespace

JobStore::JobStore(const std::filesystem::path& folder, const Study& study,
                   std::vector<std::string> devices)
    : devices_(std::move(devices)) {
  if (folder.empty()) {
    return;
  }
  folder_ = folder / "jobs";
  const AtomicFile writable(folder_ / "probe");
  circumstances_ =
      fmt::format("{} {} {}", fingerprint(study), build_of(typeid(InThisLibrary)), torch_version());
}

std::filesystem::path JobStore::file_of(const Job& job, const std::string& device) const {
  // A registered model may live in the user's own binary.
  const std::string& model_build = model_builds_.get(job.model.name(), [&] {
    const std::unique_ptr<Model> made = job.model.make();
    const Model& model = *made;
    return build_of(typeid(model));
  });
  Json description = job.to_json();
  description["model"].erase("label");
  description["device"] = device;
  return folder_ /
         (Checksum().add(circumstances_).add(model_build).add(description.dump()).hex() + ".json");
}

Json JobStore::find(const Job& job) const {
  if (folder_.empty()) {
    return nullptr;
  }
  for (const std::string& device : devices_) {
    const std::filesystem::path file = file_of(job, device);
    if (!std::filesystem::is_regular_file(file)) {
      continue;
    }
    Json kept = Json::parse(read_file(file), nullptr, /*allow_exceptions=*/false);
    if (kept.is_object() && Json(seal(file, kept["result"])) == kept.value("checksum", Json())) {
      return kept["result"];
    }
  }
  return nullptr;
}

void JobStore::keep(const Job& job, const Json& result) const {
  if (!folder_.empty()) {
    const std::filesystem::path file = file_of(job, result.at("device"));
    write_file(file, Json{{"checksum", seal(file, result)}, {"result", result}}.dump());
  }
}

}  // namespace hgcn
