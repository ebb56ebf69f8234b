#include "hgcn/data/seed_sites.hpp"

#include <algorithm>
#include <cstdint>

namespace hgcn {
namespace {

constexpr int kCoreLength = 6;
constexpr std::string_view kLetters = "ACGT";
constexpr std::uint8_t kUnknown = 4;

/// Complementary letters have codes that sum to 3.
constexpr std::array<std::uint8_t, 256> kCodes = [] {
  std::array<std::uint8_t, 256> codes{};
  codes.fill(kUnknown);
  for (std::size_t i = 0; i < kLetters.size(); ++i) {
    codes[kLetters[i]] = i;
  }
  return codes;
}();

int code(char letter) {
  return kCodes[static_cast<unsigned char>(letter)];
}

char complement(char letter) {
  return kLetters[3 - code(letter)];
}

bool has_sequence(const TextLists& sequences) {
  return std::ranges::any_of(sequences, [](const auto& own) { return !own.empty(); });
}

}  // namespace

std::string_view site_name(SiteKind kind) {
  constexpr std::array<std::string_view, kSiteKinds> kNames = {"6mer", "7mer-A1", "7mer-m8",
                                                               "8mer"};
  return kNames[static_cast<int>(kind)];
}

bool is_mature(std::string_view sequence) {
  constexpr std::size_t kShortest = 8;
  constexpr std::size_t kLongest = 30;
  return sequence.size() >= kShortest && sequence.size() <= kLongest &&
         std::ranges::none_of(sequence, [](char letter) { return code(letter) == kUnknown; });
}

std::string_view seed_of(std::string_view mature) {
  return mature.substr(1, kCoreLength + 1);
}

bool mostly_mature(const TextLists& sequences) {
  std::int64_t lead = 0;
  for (const auto& own : sequences) {
    for (const std::string& sequence : own) {
      lead += is_mature(sequence) ? 1 : -1;
    }
  }
  return lead > 0;
}

std::optional<Side> mirna_side(const SideData& side_data) {
  for (const Side side : kSides) {
    const TextLists& targets = side_data.nodes(other(side)).sequences;
    if (mostly_mature(side_data.nodes(side).sequences) && has_sequence(targets) &&
        !mostly_mature(targets)) {
      return side;
    }
  }
  return std::nullopt;
}

std::vector<SeedSite> seed_sites(std::string_view mirna, std::string_view target) {
  SeedFinder finder;
  finder.add(0, mirna);
  std::vector<SeedSite> sites;
  finder.find(target, sites);
  return sites;
}

int supplementary_pairs(std::string_view mirna, std::string_view target, const SeedSite& site) {
  constexpr int kFirstNucleotide = 9;
  // How far a bulge or loop may shift the two strands against each other.
  constexpr int kSlack = 4;
  int longest = 0;
  for (int shift = -kSlack; shift <= kSlack; ++shift) {
    int run = 0;
    for (int i = kFirstNucleotide; i < std::ssize(mirna); ++i) {
      const int opposite = site.core + kCoreLength - i + shift;
      const bool pairs =
          opposite >= 0 && opposite < site.begin() && code(target[opposite]) + code(mirna[i]) == 3;
      run = pairs ? run + 1 : 0;
      longest = std::max(longest, run);
    }
  }
  return longest;
}

SeedFinder::SeedFinder() {
  first_.fill(kNone);
}

void SeedFinder::add(Index mirna, std::string_view sequence) {
  if (!is_mature(sequence)) {
    return;
  }
  int core = 0;
  for (int i = kCoreLength; i >= 1; --i) {
    core = core * 4 + 3 - code(sequence[i]);
  }
  seeds_.push_back({mirna, core, complement(sequence[kCoreLength + 1]), first_[core]});
  first_[core] = static_cast<Index>(seeds_.size() - 1);
}

void SeedFinder::clear() {
  for (const Seed& seed : seeds_) {
    first_[seed.core] = kNone;
  }
  seeds_.clear();
}

void SeedFinder::find(std::string_view target, std::vector<SeedSite>& sites) const {
  const auto length = static_cast<Index>(target.size());
  unsigned word = 0;
  Index known_from = 0;
  for (Index last = 0; last < length; ++last) {
    const int letter = code(target[last]);
    word = (word * 4 + letter % 4) % kCores;
    known_from = letter == kUnknown ? last + 1 : known_from;
    const Index core = last + 1 - kCoreLength;
    for (Index i = first_[word]; i != kNone && core >= known_from; i = seeds_[i].next) {
      const bool m8 = core > 0 && target[core - 1] == seeds_[i].opposite_eighth;
      const bool a1 = last + 1 < length && target[last + 1] == 'A';
      sites.push_back({static_cast<SiteKind>((m8 ? 2 : 0) + (a1 ? 1 : 0)), core, seeds_[i].mirna});
    }
  }
}

}  // namespace hgcn
