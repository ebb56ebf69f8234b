#include "ops/repetition.hpp"

#include <dlfcn.h>

#include "hgcn/core/error.hpp"

namespace hgcn {

bool can_replay() {
#ifdef HGCN_CUDA_LIBRARY
  return true;
#else
  return false;
#endif
}

void replay([[maybe_unused]] const Repetition& repetition) {
#ifdef HGCN_CUDA_LIBRARY
  // Loaded late, so that the same build also runs beside a Torch without CUDA.
  if (repetition.device.is_cuda()) {
    static const auto entry = [] {
      void* library = dlopen(HGCN_CUDA_LIBRARY, RTLD_NOW);
      if (library == nullptr) {
        throw Error(std::string(dlerror()) + "; install hgcn again beside this Torch");
      }
      return reinterpret_cast<decltype(&hgcn_replay_on_cuda)>(
          dlsym(library, "hgcn_replay_on_cuda"));
    }();
    entry(repetition);
  }
#endif
}

}  // namespace hgcn
