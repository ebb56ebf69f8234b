#pragma once

#include <filesystem>
#include <string>

#include "hgcn/core/memo.hpp"
#include "hgcn/eval/jobs.hpp"

namespace hgcn {

/// The results of finished jobs, one file each. Any thread, and several runs, may use one folder.
class JobStore {
 public:
  /// An empty `folder` keeps nothing. Only results from these kinds of device are found. Throws
  /// `InputError` if it cannot be written.
  JobStore(const std::filesystem::path& folder, const Study& study,
           std::vector<std::string> devices);

  /// Null if the job has not been run, or its file is damaged.
  Json find(const Job& job) const;
  void keep(const Job& job, const Json& result) const;

 private:
  std::filesystem::path file_of(const Job& job, const std::string& device) const;

  std::filesystem::path folder_;
  std::vector<std::string> devices_;
  /// What results depend on beside their job.
  std::string circumstances_;
  mutable Memo model_builds_;
};

}  // namespace hgcn
