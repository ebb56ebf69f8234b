#pragma once

#include <functional>

namespace hgcn {

/// Runs one thread's share of a `parallel_for`, with whatever that thread needs around it.
/// The share does not throw.
using ThreadHook = void (*)(const std::function<void()>& share);

/// Lets `ops` prepare each thread for Torch, of which `core` knows nothing. Set it before any
/// parallel work starts.
void set_thread_hook(ThreadHook hook);

}  // namespace hgcn
