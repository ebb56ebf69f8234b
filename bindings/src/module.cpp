#include "bind.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/core/version.hpp"
#include "hgcn/data/simulate.hpp"
#include "hgcn/eval/tuning.hpp"
#include "hgcn/ops/node2vec.hpp"
#include "hgcn/pipeline/config.hpp"

namespace hgcn::python {
namespace {

void translate_error(std::exception_ptr failure) {
  const auto raise = [](const char* type, const Error& error) {
    py::set_error(py::module_::import("hgcn._errors").attr(type), to_text(error.what()));
  };
  try {
    std::rethrow_exception(std::move(failure));
  } catch (const InputError& error) {
    raise("InputError", error);
  } catch (const Error& error) {
    raise("Error", error);
  }
}

void bind_monitor(py::module_& module) {
  py::class_<PolledMonitor>(module, "Monitor")
      .def(py::init())
      .def("cancel", &PolledMonitor::cancel)
      .def("check_cancelled",
           [](PolledMonitor& self) { Context{.monitor = &self}.check_cancelled(); })
      .def("note", &PolledMonitor::note)
      .def("take_progress", &PolledMonitor::take_progress)
      .def("take_notes", [](PolledMonitor& self) { return Json(self.take_notes()); });
}

py::list columns_of(const Frame& frame) {
  py::list columns;
  for (const Column& column : frame.columns) {
    if (column.codes.empty() && column.labels.empty()) {
      columns.append(py::make_tuple(column.name, to_numpy(column.numbers), py::none()));
    } else {
      columns.append(py::make_tuple(column.name, to_numpy(column.codes), column.labels));
    }
  }
  return columns;
}

void bind_frame(py::module_& module) {
  py::class_<Frame, std::shared_ptr<Frame>>(module, "Frame")
      .def(py::init())
      .def("add_numbers",
           [](Frame& self, const std::string& name, const DenseArray<double>& numbers) {
             const auto values = view(numbers);
             self.columns.push_back({.name = name, .numbers = {values.begin(), values.end()}});
           })
      .def("add_text",
           [](Frame& self, const std::string& name, const DenseArray<std::int32_t>& codes,
              std::vector<std::string> labels) {
             const auto values = view(codes);
             self.columns.push_back({.name = name,
                                     .codes = {values.begin(), values.end()},
                                     .labels = std::move(labels)});
           })
      .def("columns", &columns_of);
}

void bind_config(py::module_& module) {
  py::class_<Config>(module, "Config")
      .def(py::init([](const Json& settings, const std::filesystem::path& folder,
                       const std::string& arguments, PolledMonitor& monitor) {
             Config config = make_config(settings, folder);
             config.arguments = arguments;
             config.context.monitor = &monitor;
             return config;
           }),
           py::keep_alive<1, 5>())
      .def_property_readonly("settings", [](const Config& self) { return self.settings.json(); })
      .def_readonly("folder", &Config::folder)
      .def_readonly("arguments", &Config::arguments);

  module.def(
      "read_config",
      [](const std::filesystem::path& file, const std::vector<std::string>& set,
         const std::filesystem::path& data, PolledMonitor& monitor) {
        Config config = read_config(file, {.set = set, .data = data});
        config.context.monitor = &monitor;
        return config;
      },
      py::keep_alive<0, 4>(), Released());
}

template <class Options>
std::vector<OptionHelp> help_of() {
  Options options;
  return OptionTable(options).help();
}

Json options_of(const std::string& topic) {
  std::map<std::string, std::vector<OptionHelp>> topics = {
      {"run", help_of<Context>()},
      {"evaluation", help_of<EvaluationOptions>()},
      {"tune", help_of<TuneOptions>()},
      {"simulate", help_of<SimulationOptions>()},
      {"node2vec", help_of<Node2vecOptions>()}};
  const auto found = topics.find(topic);
  Json rows = Json::array();
  for (const OptionHelp& option :
       found != topics.end() ? found->second : ModelSpec(topic.c_str()).help()) {
    rows.push_back({option.key, option.value, option.accepts, option.help});
  }
  return rows;
}

Json model_summaries() {
  Json summaries = Json::object();
  for (const ModelEntry& entry : registered_models()) {
    summaries[entry.name] = entry.summary;
  }
  return summaries;
}

}  // namespace

Context make_context(const Json& settings, PolledMonitor& monitor) {
  auto context = read_options<Context>(settings);
  context.monitor = &monitor;
  return context;
}

PYBIND11_MODULE(_native, module) {
  py::register_local_exception_translator(translate_error);
  module.def("version", &version);
  module.def("models", &model_summaries);
  module.def("options", &options_of);
  bind_monitor(module);
  bind_frame(module);
  bind_config(module);
  bind_study(module);
  bind_model(module);
  bind_evaluation(module);
}

}  // namespace hgcn::python
