#pragma once

#include <filesystem>
#include <string>

#include "hgcn/core/memo.hpp"
#include "hgcn/eval/jobs.hpp"

namespace hgcn {

/// The results of finished jobs, one file each. Any thread, and several runs, may use one folder.
class JobStore {
 public:
  /// An empty `folder` keeps nothing. Throws `InputError` if it cannot be written.
  JobStore(const std::filesystem::path& folder, const Study& study, const Context& context);

  /// Null if the job has not been run, or its file is damaged.
  Json find(const Job& job) const;
  void keep(const Job& job, const Json& result) const;

 private:
  std::filesystem::path file_of(const Job& job) const;

  std::filesystem::path folder_;
  /// What results depend on beside their job.
  std::string circumstances_;
  mutable Memo model_builds_;
};

}  // namespace hgcn
