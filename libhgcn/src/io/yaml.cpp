#include "hgcn/io/yaml.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/cells.hpp"
#include "hgcn/io/files.hpp"

namespace hgcn {
namespace {

constexpr std::size_t kMostBytes = 1 << 20;
constexpr std::size_t kMostDepth = 32;
constexpr std::size_t kMostValues = 20'000;
constexpr std::size_t kLongestKey = 256;

/// The number or flag that prints as `text`, or else the text.
Json plain_scalar(const std::string& text) {
  if (text == "true" || text == "false") {
    return text == "true";
  }
  if (parse_number(text)) {
    if (Json number = Json::parse(text, nullptr, false);
        number.is_number() && number.dump() == text) {
      return number;
    }
  }
  return text;
}

/// Builds the value from the parser's events. yaml-cpp's own tree would accept repeated keys, and
/// would let a few aliases stand for billions of values.
class Builder : public YAML::EventHandler {
 public:
  Builder(std::string origin, bool name_lines)
      : origin_(std::move(origin)), name_lines_(name_lines) {}

  Setting result() const { return {root_, origins_}; }

  [[noreturn]] void fail(int line, const std::string& cause) const {
    throw InputError(place(line) + ": " + cause);
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (!root_.is_null()) {
      fail(mark.line, "a second YAML document starts here; a config is one document");
    }
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add_scalar(mark, anchor, {});
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    Json value = tag == "?" ? plain_scalar(text) : Json(text);
    try {
      spend(mark, {.values = 0, .bytes = value.dump().size()});
    } catch (const Json::type_error&) {
      fail(mark.line, "this is not UTF-8 text; save the config as UTF-8");
    }
    add_scalar(mark, anchor, std::move(value));
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) {
      fail(mark.line, "an alias stands inside its own anchor");
    }
    spend(mark, size_of(mark, found->second, open_.size()));
    add_scalar(mark, YAML::NullAnchor, found->second);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, Json::array());
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, Json::object());
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Size {
    std::size_t values = 1;
    std::size_t bytes = 0;
  };
  struct Container {
    Json value;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::string path;
    std::optional<std::string> key;
  };

  std::string place(int line) const {
    return name_lines_ ? fmt::format("{}:{}", origin_, line + 1) : origin_;
  }

  bool expects_key() const {
    return !open_.empty() && open_.back().value.is_object() && !open_.back().key;
  }

  void spend(const YAML::Mark& mark, Size size) {
    spent_.values += size.values;
    spent_.bytes += size.bytes;
    if (spent_.values > kMostValues || spent_.bytes > kMostBytes) {
      fail(mark.line,
           fmt::format("more than {} values or {} bytes, aliases included; put data in files",
                       kMostValues, kMostBytes));
    }
  }

  void check_depth(const YAML::Mark& mark, std::size_t depth) const {
    if (depth > kMostDepth) {
      fail(mark.line,
           fmt::format("nested more than {} deep; look for an unclosed bracket", kMostDepth));
    }
  }

  Size size_of(const YAML::Mark& mark, const Json& value, std::size_t depth) const {
    check_depth(mark, depth);
    if (!value.is_structured()) {
      return {.bytes = value.dump().size()};
    }
    Size size;
    for (const Json& item : value) {
      const Size part = size_of(mark, item, depth + 1);
      size = {size.values + part.values, size.bytes + part.bytes};
    }
    return size;
  }

  /// The dotted key of the value that starts at `mark`.
  std::string begin_value(const YAML::Mark& mark) {
    spend(mark, {});
    std::string path;
    if (!open_.empty()) {
      const Container& parent = open_.back();
      path = dotted(parent.path, parent.key.value_or(std::to_string(parent.value.size())));
    }
    origins_.emplace(path, place(mark.line));
    return path;
  }

  void add_key(const YAML::Mark& mark, const Json& value) {
    const std::string key = value.is_string() ? value.get<std::string>() : value.dump();
    if (value.is_structured() || key.size() > kLongestKey) {
      fail(mark.line, "expected a short key");
    }
    Container& parent = open_.back();
    const std::string path = dotted(parent.path, key);
    if (parent.value.contains(key)) {
      fail(mark.line, fmt::format("the key '{}' is repeated (first at {}); keep one", path,
                                  origins_.at(path)));
    }
    origins_[path] = place(mark.line);
    parent.key = key;
  }

  void add_scalar(const YAML::Mark& mark, YAML::anchor_t anchor, Json value) {
    if (expects_key()) {
      add_key(mark, value);
    } else {
      begin_value(mark);
      finish_value(anchor, std::move(value));
    }
  }

  void open(const YAML::Mark& mark, YAML::anchor_t anchor, Json empty) {
    if (expects_key()) {
      fail(mark.line, "expected a key, got a list or a map");
    }
    check_depth(mark, open_.size() + 1);
    open_.push_back({std::move(empty), anchor, begin_value(mark)});
  }

  void close() {
    Container done = std::move(open_.back());
    open_.pop_back();
    finish_value(done.anchor, std::move(done.value));
  }

  void finish_value(YAML::anchor_t anchor, Json value) {
    if (anchor != YAML::NullAnchor) {
      anchored_[anchor] = value;
    }
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (Container& parent = open_.back(); parent.key) {
      parent.value[*std::exchange(parent.key, std::nullopt)] = std::move(value);
    } else {
      parent.value.push_back(std::move(value));
    }
  }

  std::string origin_;
  bool name_lines_;
  Json root_;
  Setting::Origins origins_;
  std::vector<Container> open_;
  std::map<YAML::anchor_t, Json> anchored_;
  Size spent_;
};

/// yaml-cpp reports these, if at all, as some other fault further down.
void refuse_odd_spaces(const std::string& text, const Builder& builder) {
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    const auto start = line.find_first_not_of(" \t\r");
    if (start != std::string_view::npos && line[start] != '#' && line.find('\t') < start) {
      builder.fail(number, "a tab is used for indentation; YAML needs spaces");
    }
    if (start != std::string_view::npos && line[start] != '#' &&
        (line.substr(start).starts_with("\u00a0") ||
         line.find(":\u00a0") != std::string_view::npos)) {
      builder.fail(number, "a non-breaking space stands where YAML needs a plain one; retype it");
    }
    ++number;
  }
}

Setting parse(std::string text, Builder builder) {
  if (text.find('\n') == std::string::npos) {
    std::ranges::replace(text, '\r', '\n');  // yaml-cpp does not take a lone \r as a line's end.
  }
  refuse_odd_spaces(text, builder);
  std::istringstream stream(text);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    builder.fail(error.mark.line, "not valid YAML: " + printable(error.msg));
  }
  return builder.result();
}

void emit(YAML::Emitter& out, const Json& value) {
  if (value.is_object()) {
    out << (value.empty() ? YAML::Flow : YAML::Block) << YAML::BeginMap;
    for (const auto& member : value.items()) {
      out << YAML::Key << member.key() << YAML::Value;
      emit(out, member.value());
    }
    out << YAML::EndMap;
  } else if (value.is_array()) {
    const bool flat = std::none_of(value.begin(), value.end(), std::mem_fn(&Json::is_structured));
    out << (flat ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
    for (const Json& item : value) {
      emit(out, item);
    }
    out << YAML::EndSeq;
  } else if (value.is_null()) {
    out << YAML::Null;
  } else {
    out << Setting(value).text();
  }
}

}  // namespace

Setting parse_yaml(const std::string& text, const std::string& origin) {
  return parse(text, Builder(origin, text.find('\n') != std::string::npos));
}

Setting read_yaml(const std::filesystem::path& file) {
  return parse(read_file(file, kMostBytes), Builder(file.string(), true));
}

std::string to_yaml(const Json& value) {
  YAML::Emitter out;
  emit(out, value);
  return std::string(out.c_str()) + "\n";
}

}  // namespace hgcn
