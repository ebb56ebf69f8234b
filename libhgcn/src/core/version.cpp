#include "hgcn/core/version.hpp"

namespace hgcn {

std::string version() {
  return HGCN_VERSION;
}

}  // namespace hgcn
