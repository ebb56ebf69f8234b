#include "hgcn/pipeline/reference.hpp"

#include <fmt/format.h>

#include "hgcn/core/context.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/eval/tuning.hpp"
#include "hgcn/models/registry.hpp"

namespace hgcn {
namespace {

struct Topic {
  std::string name;
  std::string summary;
  std::vector<OptionHelp> options;
};

template <class Options>
Topic topic_of(const char* name, const char* summary) {
  Options defaults;
  return {name, summary, OptionTable(defaults).help()};
}

std::vector<Topic> topics() {
  std::vector<Topic> all = {
      topic_of<Context>("run", "Keys at the top level of a config."),
      topic_of<EvaluationOptions>(
          "evaluation", "The protocol of `hgcn evaluate`; see [evaluation](evaluation.md)."),
      topic_of<TuneOptions>(
          "tune",
          "The search of `hgcn tune`, beside its `space`; see [tuning](evaluation.md#tuning).")};
  for (const ModelEntry& entry : registered_models()) {
    all.push_back({entry.name, entry.summary, ModelSpec(entry.name.c_str()).help()});
  }
  return all;
}

std::string section(const Topic& topic) {
  std::string text = fmt::format("## {}\n\n{}\n", topic.name, topic.summary);
  if (!topic.options.empty()) {
    text += "\n| Key | Default | Accepts | Meaning |\n| --- | --- | --- | --- |\n";
  }
  for (const OptionHelp& option : topic.options) {
    const std::string value = option.value.empty() ? "" : "`" + option.value + "`";
    text +=
        fmt::format("| `{}` | {} | {} | {} |\n", option.key, value, option.accepts, option.help);
  }
  return text;
}

}  // namespace

std::string option_reference(const std::string& topic) {
  std::string page =
      "# Options\n\n`hgcn options` prints this page, and `hgcn options NAME` one section. A "
      "model's options go beside\n"
      "its `name` in a config, after `--set model.`, or as Python keywords. The `data` section "
      "has\n"
      "[its own page](inputs.md).\n";
  std::vector<std::string> names;
  for (const Topic& candidate : topics()) {
    if (candidate.name == topic) {
      return section(candidate);
    }
    names.push_back(candidate.name);
    page += "\n" + section(candidate);
  }
  if (!topic.empty()) {
    throw InputError(fmt::format("no options for '{}'; {}", topic, suggest(topic, names)));
  }
  return page;
}

}  // namespace hgcn
