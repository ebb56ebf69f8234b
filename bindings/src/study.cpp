#include "bind.hpp"
#include "hgcn/data/identifiers.hpp"
#include "hgcn/data/simulate.hpp"
#include "hgcn/data/study_archive.hpp"
#include "hgcn/pipeline/check.hpp"
#include "hgcn/pipeline/embed.hpp"

namespace hgcn::python {
namespace {

const Nodes& nodes_of(const LoadedStudy& data, const std::string& type) {
  return data.study.side_data().nodes(type);
}

std::vector<std::string> types_of(const LoadedStudy& data) {
  return {data.study.nodes(Side::Rows).type, data.study.nodes(Side::Columns).type};
}

py::array find(const LoadedStudy& data, const std::string& type,
               const std::vector<std::string>& texts) {
  const NodeIndex index(nodes_of(data, type));
  std::vector<Index> found(texts.size());
  std::ranges::transform(texts, found.begin(), [&](auto& text) { return index.require(text); });
  return to_numpy(std::move(found));
}

py::array links_of(const LoadedStudy& data) {
  std::vector<Index> ends;
  for (const Pair link : data.study.links()) {
    ends.insert(ends.end(), {link.row, link.column});
  }
  return to_numpy(std::move(ends), {std::ssize(data.study.links()), 2});
}

LoadedStudy without_links(const LoadedStudy& data, const DenseArray<Index>& ends) {
  std::vector<Pair> hidden;
  for (py::ssize_t link = 0; link < ends.shape(0); ++link) {
    hidden.push_back({ends.at(link, 0), ends.at(link, 1)});
  }
  // The account of the files would no longer describe it.
  return {data.study.without_links(hidden), {.simulated = data.summary.simulated}};
}

py::tuple pickle_study(const LoadedStudy& data) {
  const py::bytes bytes = released([&] { return archive_bytes(to_archive(data.study)); });
  return py::make_tuple(bytes, Json(data.summary));
}

LoadedStudy unpickle_study(const py::tuple& state) {
  auto [bytes, summary] = state.cast<std::pair<std::string, Json>>();
  const py::gil_scoped_release release;
  return {study_from_archive(parse_archive(std::move(bytes))), summary.get<ReadSummary>()};
}

py::tuple embed_edges(const Json& edges, const NamedFrames& frames, const Json& given,
                      const Json& settings, PolledMonitor& monitor) {
  const auto options = read_options<Node2vecOptions>(given);
  const Context context = make_context(settings, monitor);
  NodeVectors vectors = released([&] { return embed(edges, options, context, to_frames(frames)); });
  return py::make_tuple(
      vectors.ids, to_numpy(std::move(vectors.values), {std::ssize(vectors.ids), vectors.width}));
}

std::filesystem::path simulate_files(const std::filesystem::path& folder, const Json& options,
                                     const Json& settings, PolledMonitor& monitor) {
  return write_simulation(folder, read_options<SimulationOptions>(options),
                          make_context(settings, monitor));
}

}  // namespace

void bind_study(py::module_& module) {
  using Self = const LoadedStudy&;
  py::class_<LoadedStudy>(module, "Study")
      .def_property_readonly("types", &types_of)
      .def_property_readonly(
          "shape", [](Self self) { return std::pair(self.study.rows(), self.study.columns()); })
      .def_property_readonly("simulated", [](Self self) { return self.summary.simulated; })
      .def("ids", [](Self self, const std::string& type) { return nodes_of(self, type).ids; })
      .def("names", [](Self self, const std::string& type) { return nodes_of(self, type).names; })
      .def("find", &find)
      .def("links", &links_of)
      .def("dates", [](Self self) { return to_numpy(self.study.dates()); })
      .def("without_links", &without_links)
      .def("summary", [](Self self) { return Json(self.summary); })
      .def("summary_text", [](Self self) { return to_text(format_summary(self.summary)); })
      .def(py::pickle(&pickle_study, &unpickle_study));

  module.def(
      "load_study",
      [](const Config& config, const NamedFrames& frames) {
        return load_study(config, to_frames(frames));
      },
      Released());
  module.def("check", [](const Config& config) {
    return to_text(released([&] { return format_summary(check_config(config)); }));
  });
  module.def("embed", &embed_edges);
  module.def("simulate", &simulate_files, Released());
}

}  // namespace hgcn::python
