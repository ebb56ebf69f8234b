#include <torch/cuda.h>

#include "bind.hpp"
#include "hgcn/core/memory.hpp"
#include "hgcn/ops/device.hpp"
#include "hgcn/pipeline/config.hpp"
#include "hgcn/pipeline/predict.hpp"
#include "hgcn/pipeline/train.hpp"

namespace hgcn::python {
namespace {

constexpr std::int64_t kBlockPairs = 1 << 18;

py::array copy_to_numpy(const at::Tensor& tensor) {
  static const std::map<Element, const char*> types = {
      {Element::Bool, "bool"}, {Element::U8, "uint8"},    {Element::I32, "int32"},
      {Element::I64, "int64"}, {Element::F32, "float32"}, {Element::F64, "float64"}};
  const Array array = released([&] { return to_array(tensor); });
  return {py::dtype(types.at(array.element)), array.shape, array.bytes.data()};
}

std::vector<float> score_block(const Model& model, std::span<const Index> rows,
                               std::span<const Index> columns, const Context& context) {
  const auto pairs = std::ssize(rows) * std::ssize(columns);
  require_memory(static_cast<double>(pairs) * sizeof(float), "this matrix of scores",
                 "ask for fewer rows at a time, or use predict with top");
  const ThreadLimit limit(context.threads);
  std::vector<float> scores;
  scores.reserve(pairs);
  Progress progress(context, "Scoring", std::ssize(rows));
  while (!rows.empty() && !columns.empty()) {
    const auto block = rows.first(std::min(rows.size(), 1 + kBlockPairs / columns.size()));
    const auto values = to_floats(model.score(to_tensor(block), to_tensor(columns)));
    scores.insert(scores.end(), values.begin(), values.end());
    rows = rows.subspan(block.size());
    progress.advance(std::ssize(block));
  }
  return scores;
}

py::array score(const TrainedModel& trained, const DenseArray<Index>& rows,
                const DenseArray<Index>& columns, const Json& settings, PolledMonitor& monitor) {
  const Context context = make_context(settings, monitor);
  auto scores =
      released([&] { return score_block(*trained.model, view(rows), view(columns), context); });
  return to_numpy(std::move(scores), {rows.size(), columns.size()});
}

PredictRequest read_request(const Setting& given, const NamedFrames& frames) {
  const auto text = [&](const char* key) { return given[key].given() ? given[key].text() : ""; };
  PredictRequest request{.nodes = given["nodes"].texts(),
                         .pairs = given["pairs"],
                         .all = given["all"].flag(),
                         .new_type = text("new"),
                         .type = text("type"),
                         .new_node = given["new_node"].json(),
                         .known = given["known"].flag(),
                         .validate = given["validate"],
                         .frames = to_frames(frames)};
  if (given["top"].given()) {
    request.top = static_cast<int>(
        std::clamp<std::int64_t>(given["top"].integer(), -1, std::numeric_limits<int>::max()));
  }
  return request;
}

auto predict_table(const TrainedModel& trained, const Json& request, const NamedFrames& frames,
                   const Json& settings, PolledMonitor& monitor) {
  Prediction result =
      predict(trained, read_request(request, frames), make_context(settings, monitor));
  return std::pair(std::move(result.table), Json(result.notes));
}

auto explain_pair(const TrainedModel& trained, const std::string& first, const std::string& second,
                  int top, const Json& settings, PolledMonitor& monitor) {
  const Explanation why = explain(trained, first, second, top, make_context(settings, monitor));
  const std::map<std::string, Frame> tables = {{"pair", why.pair},
                                               {"evidence", why.evidence},
                                               {"voters", why.voters},
                                               {"shared", why.shared},
                                               {"network_paths", why.network_paths},
                                               {"seed_sites", why.seed_sites},
                                               {"link_paths", why.link_paths}};
  return std::tuple(tables, why.notes, why.text);
}

py::object embeddings(const TrainedModel& trained, const std::string& type) {
  const Side side = trained.model->study().side_data().side_of(type);
  const auto both = released([&] { return trained.model->embeddings(); });
  return both ? py::object(copy_to_numpy(both->of(side))) : py::none();
}

py::dict weights(const TrainedModel& trained) {
  py::dict arrays;
  for (const auto& [name, tensor] : released([&] { return trained.model->state(); })) {
    arrays[py::str(name)] = copy_to_numpy(tensor);
  }
  return arrays;
}

/// The model file's bytes, and whether to look for a GPU where they arrive.
py::tuple pickle_model(const TrainedModel& trained) {
  const py::bytes bytes = released([&] { return archive_bytes(to_archive(trained)); });
  return py::make_tuple(bytes, trained.model->device().is_cpu() ? "cpu" : "auto");
}

TrainedModel unpickle_model(const py::tuple& state) {
  auto [bytes, device] = state.cast<std::pair<std::string, std::string>>();
  const py::gil_scoped_release release;
  return model_from_archive(parse_archive(std::move(bytes)), resolve_device(device));
}

}  // namespace

void bind_model(py::module_& module) {
  using Self = const TrainedModel&;
  py::class_<TrainedModel>(module, "Model")
      .def_property_readonly("name", [](Self self) { return self.spec.name(); })
      .def_property_readonly("options", [](Self self) { return self.spec.options(); })
      .def_property_readonly("device", [](Self self) { return self.model->device().str(); })
      .def_readonly("seed", &TrainedModel::seed)
      .def(
          "study",
          [](Self self) { return LoadedStudy{self.model->study(), {.simulated = self.simulated}}; })
      .def("curves", [](Self self) { return self.model->curves(); })
      .def("predict", &predict_table, Released())
      .def("explain", &explain_pair, Released())
      .def("score", &score)
      .def("embeddings", &embeddings)
      .def("weights", &weights)
      .def("save", &save_model, Released())
      .def(py::pickle(&pickle_model, &unpickle_model));

  module.def(
      "train",
      [](const Config& config, const LoadedStudy& data) {
        return train(data, config.models.front(), config.context);
      },
      Released());
  module.def(
      "load_model",
      [](const std::filesystem::path& file, const std::string& device) {
        return load_model(file, resolve_device(device));
      },
      Released());
  module.def("gpu_count", [] { return static_cast<int>(torch::cuda::device_count()); }, Released());
}

}  // namespace hgcn::python
