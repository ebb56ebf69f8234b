#include "bind.hpp"
#include "hgcn/data/study_archive.hpp"
#include "hgcn/eval/metrics.hpp"
#include "hgcn/ops/device.hpp"
#include "hgcn/pipeline/evaluate.hpp"
#include "hgcn/pipeline/tune.hpp"
#include "hgcn/report/evaluation_report.hpp"

namespace hgcn::python {
namespace {

/// `dispatch(study, jobs, done)` is a Python function, or None. It must outlive the result.
Execution make_execution(const std::filesystem::path& folder, py::handle dispatch) {
  if (dispatch.is_none()) {
    return {.folder = folder};
  }
  const auto executor = [dispatch](const Study& study, const std::vector<Job>& jobs,
                                   const JobDone& done) {
    const std::string bytes = archive_bytes(to_archive(study));
    std::vector<std::string> texts(jobs.size());
    std::ranges::transform(jobs, texts.begin(),
                           [](const Job& job) { return job.to_json().dump(); });
    const py::gil_scoped_acquire acquire;
    dispatch(py::bytes(bytes), texts, py::cpp_function(done, Released()));
  };
  return {.folder = folder, .executor = executor};
}

/// One row for each held-out link: its row, column, repeat and fold, and 1 if it is for validation.
py::array held_out_links(std::span<const Fold> folds) {
  constexpr py::ssize_t kWidth = 5;
  std::vector<std::int64_t> cells;
  for (const Fold& fold : folds) {
    for (const bool validation : {false, true}) {
      for (const Pair link : validation ? fold.validation : fold.test) {
        cells.insert(cells.end(), {link.row, link.column, fold.repeat, fold.number, validation});
      }
    }
  }
  const py::ssize_t rows = std::ssize(cells) / kWidth;
  return to_numpy(std::move(cells), {rows, kWidth});
}

Json describe(const Evaluation& evaluation) {
  Json figures = Json::object();
  for (const Chart& chart : evaluation_charts(evaluation)) {
    figures[chart.name] = chart.svg;
  }
  return {{"details", metrics_json(evaluation)},
          {"curves", curves_json(evaluation.comparison)},
          {"figures", figures},
          {"html", evaluation_html(evaluation)},
          {"text", format_evaluation(evaluation)}};
}

py::object evaluate_study(const Config& config, const LoadedStudy& data,
                          const std::filesystem::path& folder, py::handle dispatch) {
  const Execution execution = make_execution(folder, dispatch);
  const Evaluation evaluation = released([&] { return evaluate(config, data, execution); });
  py::object result = to_python(released([&] { return describe(evaluation); }));
  result["folds"] = held_out_links(evaluation.comparison.folds);
  return result;
}

py::tuple tune_model(const Config& config, const LoadedStudy& data,
                     const std::filesystem::path& folder, py::handle dispatch) {
  const Execution execution = make_execution(folder, dispatch);
  const Tuning tuning = released([&] { return tune(config, data, execution); });
  return py::make_tuple(tuning_json(tuning), held_out_links({&tuning.held_out, 1}),
                        format_tuning(tuning));
}

Json run_job(const JobRunner& runner, const std::string& job, const Json& settings,
             PolledMonitor& monitor) {
  const Context context = make_context(settings, monitor);
  const ThreadLimit limit(context.threads);
  return runner.run(Job::from_json(Json::parse(job)), context);
}

template <class Score>
std::pair<double, double> areas_of(const DenseArray<Score>& scores,
                                   const DenseArray<std::uint8_t>& labels) {
  const Areas found = released([&] { return areas(view(scores), view(labels)); });
  return {found.auroc, found.auprc};
}

}  // namespace

void bind_evaluation(py::module_& module) {
  py::class_<JobRunner>(module, "JobRunner")
      .def(py::init([](std::string study) {
        return released([&] {
          return std::make_unique<JobRunner>(study_from_archive(parse_archive(std::move(study))));
        });
      }))
      .def("run", &run_job, Released());
  module.def("evaluate", &evaluate_study);
  module.def("tune", &tune_model);
  module.def("areas", &areas_of<double>);
  module.def("areas", &areas_of<float>);
}

}  // namespace hgcn::python
