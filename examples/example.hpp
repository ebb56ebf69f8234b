#pragma once

#include <chrono>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

#include <hgcn/core/error.hpp>
#include <hgcn/eval/metrics.hpp>
#include <hgcn/eval/splits.hpp>
#include <hgcn/ops/device.hpp>
#include <hgcn/ops/tensors.hpp>
#include <hgcn/pipeline/config.hpp>

// What the examples share: their command line, and a measurement on held-out links.
namespace example {

/// Calls `work(study, context)` for the command line `CONFIG [--data DIR] [--device DEVICE]`, and
/// returns the exit status.
template <class Work>
int run(int argc, char** argv, const Work& work) {
  try {
    const std::vector<std::string> words(argv, argv + argc);
    const std::string usage =
        "usage: " + words[0] + " CONFIG [--data DIR] [--device auto|cpu|cuda[:N]]";
    if (words.size() % 2 != 0 || words[1].starts_with('-')) {
      throw hgcn::InputError(usage);
    }
    hgcn::Overrides overrides;
    for (std::size_t i = 2; i < words.size(); i += 2) {
      if (words[i] == "--data") {
        overrides.data = words[i + 1];
      } else if (words[i] == "--device") {
        overrides.set.push_back("device=" + words[i + 1]);
      } else {
        throw hgcn::InputError(usage);
      }
    }
    const hgcn::Config config = hgcn::read_config(words[1], overrides);
    std::cout << std::fixed << std::setprecision(3);
    work(hgcn::load_study(config).study, config.context);
    return 0;
  } catch (const hgcn::InputError& error) {
    std::cerr << error.what() << '\n';
    return 2;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

/// Hides a fifth of the links from `fit(study, context, device)`, which returns the scores of all
/// pairs, and prints how well those rank the hidden links against all unknown pairs.
template <class Fit>
void measure(const hgcn::Study& study, const hgcn::Context& context, const Fit& fit) {
  const at::Device device = hgcn::resolve_device(context.device);
  const hgcn::Study training =
      hgcn::training_study(study, hgcn::make_folds(study, {}, context.seed)[0]);
  const auto start = std::chrono::steady_clock::now();
  const std::vector<float> all_scores = hgcn::to_floats(fit(training, context, device));
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

  std::vector<float> scores;
  std::vector<std::uint8_t> hidden;
  for (hgcn::Index cell = 0; cell < study.pair_count(); ++cell) {
    if (const hgcn::Pair pair{cell / study.columns(), cell % study.columns()};
        !training.linked(pair)) {
      scores.push_back(all_scores[cell]);
      hidden.push_back(study.linked(pair));
    }
  }
  const hgcn::Areas areas = hgcn::areas(scores, hidden);
  std::cout << "AUROC " << areas.auroc << ", AUPRC " << areas.auprc << ", in " << seconds.count()
            << " s on " << device << '\n';
}

}  // namespace example
