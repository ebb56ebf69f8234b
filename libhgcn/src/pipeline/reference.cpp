#include "hgcn/pipeline/reference.hpp"

#include <fmt/format.h>

#include "hgcn/core/context.hpp"
#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/eval/tuning.hpp"
#include "hgcn/models/registry.hpp"

namespace hgcn {
namespace {

constexpr const char* kIntroduction = R"(# Options

`hgcn options` prints this page, and `hgcn options NAME` one section. A config is YAML:

```yaml
data:                                      # see inputs.md; only this is required
  links: {file: links.csv, types: [disease, mirna]}
model: {name: gclmi, epochs: 100}          # fusion if absent
compare: [gklomli, {name: svd, rank: 20, label: svd-20}]
evaluation: {split: links, folds: 5}
seed: 0
```

A model's options go beside its `name`, or are Python keywords. `--set model.epochs=50` changes or adds
any dotted key, with a value in YAML. `--data DIR` replaces `data.root`, and `--seed`, `--threads` and
`--device` set those keys. An unknown key is an error that names its line and the nearest valid one.

Results go to standard output, and progress and notes to standard error. The exit status is 0, 2 for
bad input or usage, and 1 for anything else, Ctrl-C included.
)";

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
  std::string page = kIntroduction;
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
