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
                   const Context& context) {
  if (folder.empty()) {
    return;
  }
  folder_ = folder / "jobs";
  const AtomicFile writable(folder_ / "probe");
  circumstances_ = fmt::format("{} {} {} {}", fingerprint(study), build_of(typeid(InThisLibrary)),
                               torch_version(), resolve_device(context.device).is_cpu());
}

std::filesystem::path JobStore::file_of(const Job& job) const {
  // A registered model may live in the user's own binary.
  const std::string& model_build = model_builds_.get(job.model.name(), [&] {
    const std::unique_ptr<Model> made = job.model.make();
    const Model& model = *made;
    return build_of(typeid(model));
  });
  Json description = job.to_json();
  description["model"].erase("label");
  return folder_ /
         (Checksum().add(circumstances_).add(model_build).add(description.dump()).hex() + ".json");
}

Json JobStore::find(const Job& job) const {
  if (folder_.empty()) {
    return nullptr;
  }
  const std::filesystem::path file = file_of(job);
  if (!std::filesystem::is_regular_file(file)) {
    return nullptr;
  }
  Json kept = Json::parse(read_file(file), nullptr, /*allow_exceptions=*/false);
  const bool intact =
      kept.is_object() && Json(seal(file, kept["result"])) == kept.value("checksum", Json());
  return intact ? kept["result"] : Json();
}

void JobStore::keep(const Job& job, const Json& result) const {
  if (!folder_.empty()) {
    const std::filesystem::path file = file_of(job);
    write_file(file, Json{{"checksum", seal(file, result)}, {"result", result}}.dump());
  }
}

}  // namespace hgcn
