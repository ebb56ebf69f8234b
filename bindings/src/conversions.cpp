#include "conversions.hpp"

namespace hgcn::python {

Json to_json(py::handle value) {
  if (value.is_none()) {
    return nullptr;
  }
  if (py::isinstance<py::bool_>(value)) {
    return value.cast<bool>();
  }
  if (py::isinstance<py::int_>(value)) {
    // Python integers have no limit; one past 64 bits becomes a float, which options refuse.
    return Json::parse(py::str(value).cast<std::string>());
  }
  if (py::isinstance<py::float_>(value)) {
    return value.cast<double>();
  }
  if (py::isinstance<py::str>(value)) {
    return value.cast<std::string>();
  }
  if (py::isinstance<py::dict>(value)) {
    Json map = Json::object();
    for (const auto& [key, item] : value.cast<py::dict>()) {
      map[key.cast<std::string>()] = to_json(item);
    }
    return map;
  }
  Json list = Json::array();
  for (const py::handle item : value) {
    list.push_back(to_json(item));
  }
  return list;
}

py::object to_python(const Json& value) {
  switch (value.type()) {
    case Json::value_t::boolean:
      return py::bool_(value.get<bool>());
    case Json::value_t::number_integer:
      return py::int_(value.get<std::int64_t>());
    case Json::value_t::number_unsigned:
      return py::int_(value.get<std::uint64_t>());
    case Json::value_t::number_float:
      return py::float_(value.get<double>());
    case Json::value_t::string:
      return to_text(value.get_ref<const std::string&>());
    case Json::value_t::array: {
      py::list list;
      for (const Json& item : value) {
        list.append(to_python(item));
      }
      return list;
    }
    case Json::value_t::object: {
      py::dict map;
      for (const auto& [key, item] : value.items()) {
        map[to_text(key)] = to_python(item);
      }
      return map;
    }
    default:
      return py::none();
  }
}

py::str to_text(std::string_view bytes) {
  return py::bytes(bytes).attr("decode")("utf-8", "backslashreplace");
}

}  // namespace hgcn::python
