#pragma once

#include "conversions.hpp"
#include "hgcn/io/frame.hpp"
#include "polled_monitor.hpp"

// The extension only converts. Keywords, DataFrames and docstrings are in the Python package.
namespace hgcn::python {

void bind_study(py::module_& module);
void bind_model(py::module_& module);
void bind_evaluation(py::module_& module);

/// From a map of `seed`, `threads`, `device` and `cache`.
Context make_context(const Json& settings, PolledMonitor& monitor);

/// `Frames` as pybind11 can hold them.
using NamedFrames = std::map<std::string, std::shared_ptr<Frame>>;
inline Frames to_frames(const NamedFrames& frames) {
  return {frames.begin(), frames.end()};
}

}  // namespace hgcn::python
