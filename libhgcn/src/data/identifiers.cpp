#include "hgcn/data/identifiers.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hgcn/core/error.hpp"
#include "hgcn/core/text.hpp"
#include "hgcn/io/cells.hpp"

namespace hgcn {
namespace {

/// Takes a text apart from its start.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }
  bool done() const { return rest_.empty(); }
  bool skip(std::string_view word) {
    const bool found = rest_.starts_with(word);
    rest_.remove_prefix(found ? word.size() : 0);
    return found;
  }
  char take() { return std::exchange(rest_, rest_.substr(1)).front(); }
  std::string_view digits() { return run('0', '9'); }
  std::string_view letters() { return run('a', 'z'); }

 private:
  std::string_view run(char low, char high) {
    const auto end = std::ranges::find_if(rest_, [&](char c) { return c < low || c > high; });
    const std::string_view taken(rest_.begin(), end);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
};

std::string with_single_spaces(std::string_view text) {
  std::string result;
  for (Scanner scanner(text); !scanner.done();) {
    if (!scanner.skip(" ") && !scanner.skip("\t") && !scanner.skip("\u00a0")) {
      result += scanner.take();
    } else if (!result.ends_with(' ')) {
      result += ' ';
    }
  }
  return result;
}

/// Whether the part from the last dot on leaves the identifier the same.
bool has_idle_suffix(std::string_view key) {
  constexpr std::size_t kEnsemblDigits = 6;
  Scanner scanner(key);
  const std::string_view prefix = scanner.letters();
  const std::size_t digits = scanner.digits().size();
  if (digits == 0 || !scanner.skip(".")) {
    return false;
  }
  const std::string_view suffix = scanner.digits();
  return scanner.done() && !suffix.empty() &&
         (prefix.empty() ? suffix.find_first_not_of('0') == std::string_view::npos
                         : prefix.starts_with("ens") && digits >= kEnsemblDigits);
}

/// Such as 7,157, as a spreadsheet may show an Entrez identifier.
bool is_grouped_number(std::string_view key) {
  Scanner scanner(key);
  if (const std::size_t first = scanner.digits().size(); first == 0 || first > 3 || key[0] == '0') {
    return false;
  }
  while (scanner.skip(",") || scanner.skip(" ")) {
    if (scanner.digits().size() != 3) {
      return false;
    }
  }
  return scanner.done();
}

bool is_month(std::string_view word) {
  constexpr auto kMonths = std::to_array<std::string_view>(
      {"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"});
  return std::ranges::find(kMonths, word) != kMonths.end();
}

/// 1-Mar, 01-Mar-20, Mar-01 or 2020-03-01, but not the protein Oct-4.
bool is_date(std::string_view key) {
  Scanner scanner(key);
  const std::size_t day = scanner.digits().size();
  if (day == 0) {
    return is_month(scanner.letters()) && scanner.skip("-") && scanner.digits().size() == 2 &&
           scanner.done();
  }
  if (day > 2) {
    return key.find('-') != std::string_view::npos && parse_date(key);
  }
  return scanner.skip("-") && is_month(scanner.letters()) &&
         (scanner.done() || (scanner.skip("-") && !scanner.digits().empty() && scanner.done()));
}

bool is_rounded(std::string_view key) {
  Scanner scanner(key);
  if (scanner.digits().size() != 1) {
    return false;
  }
  if (scanner.skip(".") || scanner.skip(",")) {
    scanner.digits();
  }
  return scanner.skip("e+") && !scanner.digits().empty() && scanner.done();
}

}  // namespace

std::string identifier_key(std::string_view spelling) {
  std::string key = lower_case(trim(spelling));
  if (std::ranges::any_of(key,
                          [](unsigned char letter) { return letter <= ' ' || letter > '~'; })) {
    key = with_single_spaces(key);
  }
  constexpr std::string_view kMesh = "mesh:";
  if (key.starts_with(kMesh)) {
    key = std::string(trim(std::string_view(key).substr(kMesh.size())));
  }
  if (is_grouped_number(key)) {
    std::erase_if(key, [](char letter) { return letter == ',' || letter == ' '; });
  }
  if (has_idle_suffix(key)) {
    key.resize(key.rfind('.'));
  }
  return key;
}

IdentifierFault identifier_fault(std::string_view key) {
  const bool sheet_error =
      key.starts_with('#') && (key == "#n/a" || key == "#name?" || key.ends_with('!'));
  if (sheet_error || key.find_first_not_of('-') == std::string_view::npos) {
    return IdentifierFault::Missing;
  }
  if (is_date(key)) {
    return IdentifierFault::Date;
  }
  return is_rounded(key) ? IdentifierFault::Rounded : IdentifierFault::None;
}

std::optional<MirnaName> MirnaName::parse(std::string_view key) {
  Scanner scanner(key);
  const auto skip_kind = [&] {
    return scanner.skip("mir") || scanner.skip("let") || scanner.skip("lin");
  };
  if (!skip_kind() && !(!scanner.letters().empty() && scanner.skip("-") && skip_kind())) {
    return std::nullopt;
  }
  scanner.skip("-");
  if (scanner.digits().empty()) {
    return std::nullopt;
  }
  scanner.letters();
  MirnaName name{.stem = key.substr(0, key.size() - scanner.rest().size())};
  const auto is_arm = [&] { return scanner.rest() == "-5p" || scanner.rest() == "-3p"; };
  if (!is_arm() && scanner.skip("-")) {
    name.locus = scanner.digits();
  }
  name.arm = scanner.rest();
  return scanner.done() || is_arm() ? std::optional(name) : std::nullopt;
}

bool MirnaName::fits(const MirnaName& other) const {
  const auto agree = [](auto a, auto b) { return a.empty() || b.empty() || a == b; };
  return stem == other.stem && agree(locus, other.locus) && agree(arm, other.arm);
}

NodeIndex::NodeIndex(const Nodes& nodes) : nodes_(nodes), keys_(nodes.size()) {
  for (Index node = 0; node < nodes.size(); ++node) {
    const std::string key = identifier_key(nodes.ids[node]);
    if (const Index code = keys_.add(key); code == std::ssize(node_of_key_)) {
      node_of_key_.push_back(node);
      if (const auto mirna = MirnaName::parse(key)) {
        by_stem_.emplace(mirna->stem, code);
      }
    }
    if (!nodes.names.empty() && !nodes.names[node].empty()) {
      by_name_.emplace(identifier_key(nodes.names[node]), node);
    }
  }
}

std::optional<Index> NodeIndex::find_key(std::string_view key) const {
  const Index code = keys_.find(key);
  return code == TextCodes::kAbsent ? std::nullopt : std::optional(node_of_key_[code]);
}

std::vector<Index> NodeIndex::relatives(std::string_view key) const {
  std::vector<Index> found;
  if (const auto mirna = by_stem_.empty() ? std::nullopt : MirnaName::parse(key)) {
    for (auto [entry, end] = by_stem_.equal_range(mirna->stem); entry != end; ++entry) {
      const std::string_view other = keys_[entry->second];
      if (other != key && mirna->fits(*MirnaName::parse(other))) {
        found.push_back(node_of_key_[entry->second]);
      }
    }
  }
  return found;
}

std::optional<Index> NodeIndex::find(std::string_view text) const {
  const std::string key = identifier_key(unguarded(trim(text)));
  if (const auto node = find_key(key)) {
    return node;
  }
  return by_name_.count(key) == 1 ? std::optional(by_name_.find(key)->second) : std::nullopt;
}

Index NodeIndex::require(std::string_view text) const {
  if (const auto node = find(text)) {
    return *node;
  }
  throw InputError(why_not(text));
}

std::string NodeIndex::why_not(std::string_view text) const {
  std::vector<std::string> namesakes;
  for (auto [entry, end] = by_name_.equal_range(identifier_key(text)); entry != end; ++entry) {
    namesakes.push_back(nodes_.ids[entry->second]);
  }
  if (!namesakes.empty()) {
    return fmt::format("several {} nodes are called '{}'; give one of {}", nodes_.type,
                       printable(text), fmt::join(namesakes, ", "));
  }
  return fmt::format("unknown {} '{}'; did you mean '{}'?", nodes_.type, printable(text),
                     fmt::join(close_names(text), "', '"));
}

/// Relatives first, then names that contain the text, then the nearest spellings.
std::vector<std::string> NodeIndex::close_names(std::string_view text) const {
  constexpr int kSuggestions = 4;
  const std::string key = identifier_key(text);
  std::vector<std::string> all = nodes_.ids;
  std::ranges::copy_if(nodes_.names, std::back_inserter(all),
                       [](const std::string& name) { return !name.empty(); });
  std::vector<std::string> containing;
  // The first word leads from "breast cancer" to "Breast Neoplasms".
  for (const std::string_view part : {std::string_view(key), split(key, ' ').front()}) {
    if (containing.empty()) {
      std::ranges::copy_if(all, std::back_inserter(containing), [&](const std::string& name) {
        return lower_case(name).find(part) != std::string::npos;
      });
    }
  }

  std::vector<std::string> names;
  const auto offer = [&](const std::string& name) {
    if (std::ssize(names) < kSuggestions && std::ranges::count(names, name) == 0) {
      names.push_back(name);
    }
  };
  for (const Index node : relatives(key)) {
    offer(nodes_.ids[node]);
  }
  std::ranges::for_each(nearest(key, containing, kSuggestions - 1), offer);
  std::ranges::for_each(nearest(key, all, kSuggestions - 1), offer);
  return names;
}

}  // namespace hgcn
