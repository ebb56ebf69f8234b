#include "hgcn/pipeline/check.hpp"

namespace hgcn {

ReadSummary check_config(const Config& config, const Frames& frames) {
  return inspect_study(config.settings["data"], config.folder, config.context, frames).summary;
}

}  // namespace hgcn
