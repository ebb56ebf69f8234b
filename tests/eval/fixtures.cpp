#include "eval/fixtures.hpp"

#include <mutex>

#include "hgcn/core/error.hpp"
#include "hgcn/core/options.hpp"
#include "hgcn/models/model.hpp"

namespace hgcn::testing {
namespace {

std::mutex log_mutex;
std::vector<Study> fitted_studies;

class Probe : public Model {
 public:
  void declare(OptionTable& table) override {
    table.add("noise", noise_, at_least(0), "");
    table.add("popularity", popularity_, {}, "");
    table.add("diverge", diverge_, "");
    table.add("unused", unused_, {}, "");
  }
  State state() const override { return {}; }
  at::Tensor score(const at::Tensor& rows, const at::Tensor& columns) const override {
    return row_scores_.index_select(0, rows).unsqueeze(1).add(
        column_scores_.index_select(0, columns));
  }
  std::optional<float> threshold() const override { return 4.5F; }
  TrainingCurves curves() const override { return {{"loss", {3, 2, 1}}}; }

 private:
  void learn(const FitContext& context) override {
    if (diverge_) {
      throw Error("the loss is not finite");
    }
    Random random = context.random;
    const auto scores = [&](Side side, double popularity) {
      std::vector<float> values(study().nodes(side).size());
      for (Index node = 0; node < std::ssize(values); ++node) {
        values[node] = popularity * study().partners(side).degree(node) + noise_ * random.normal();
      }
      return to_tensor(values);
    };
    row_scores_ = scores(Side::Rows, 0);
    column_scores_ = scores(Side::Columns, popularity_);
    const std::scoped_lock lock(log_mutex);
    fitted_studies.push_back(study());
  }
  void load_state(const State& /*state*/) override {}

  double noise_ = 1;
  double popularity_ = 1;
  bool diverge_ = false;
  int unused_ = 0;
  at::Tensor row_scores_;
  at::Tensor column_scores_;
};

}  // namespace

ProbeLog::ProbeLog() {
  static std::once_flag registered;
  std::call_once(registered, [] {
    register_model({"probe", "A stand-in for tests.", [] { return std::make_unique<Probe>(); }});
  });
  fitted_studies.clear();
}

std::vector<Study> ProbeLog::studies() const {
  const std::scoped_lock lock(log_mutex);
  return fitted_studies;
}

}  // namespace hgcn::testing
