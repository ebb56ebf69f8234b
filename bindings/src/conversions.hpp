#pragma once

#include <memory>
#include <span>
#include <vector>

#include <nlohmann/json.hpp>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "hgcn/core/json.hpp"

namespace hgcn::python {

namespace py = pybind11;

/// Releases the GIL during a call whose arguments and result are plain C++.
using Released = py::call_guard<py::gil_scoped_release>;

/// The result of `work()`, which must not touch Python, computed with the GIL released.
template <class Work>
auto released(const Work& work) {
  const py::gil_scoped_release release;
  return work();
}

Json to_json(py::handle value);
py::object to_python(const Json& value);
/// Messages may quote bytes of a user's file that are not UTF-8.
py::str to_text(std::string_view bytes);

template <class Value>
using DenseArray = py::array_t<Value, py::array::c_style | py::array::forcecast>;

template <class Value>
std::span<const Value> view(const DenseArray<Value>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

/// A writable array that takes over `values`. It is a vector unless a shape is given.
template <class Value>
py::array_t<Value> to_numpy(std::vector<Value> values, std::vector<py::ssize_t> shape = {}) {
  if (shape.empty()) {
    shape = {std::ssize(values)};
  }
  using Values = std::vector<Value>;
  auto* kept = new Values(std::move(values));
  const py::capsule owner(kept, [](void* pointer) { delete static_cast<Values*>(pointer); });
  return py::array_t<Value>(shape, kept->data(), owner);
}

}  // namespace hgcn::python

template <>
struct pybind11::detail::type_caster<hgcn::Json> {
  PYBIND11_TYPE_CASTER(hgcn::Json, const_name("Any"));

  bool load(handle source, bool /*convert*/) {
    value = hgcn::python::to_json(source);
    return true;
  }
  static handle cast(const hgcn::Json& json, return_value_policy /*policy*/, handle /*parent*/) {
    return hgcn::python::to_python(json).release();
  }
};
