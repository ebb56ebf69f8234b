#include "models/fusion/site_channels.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "hgcn/data/seed_sites.hpp"
#include "models/fusion/side_evidence.hpp"

namespace hgcn::fusion {
namespace {

/// Whether it pairs with the whole seed, nucleotides 2 to 8.
bool is_full(const SeedSite& site) {
  return site.kind >= SiteKind::SevenmerM8;
}

void add_mirna(SeedFinder& finder, const TextLists& sequences, Index mirna) {
  for (const std::string& sequence : sequences[mirna]) {
    finder.add(mirna, sequence);
  }
}

constexpr std::array<std::string_view, 5> kFlankWords = {"A", "C", "G", "T", "CG"};
/// Binding is observed in stretches of a transcript, so known sites vouch for those nearby. Their
/// say decays over each of these distances.
constexpr std::array<float, 3> kReaches = {6, 25, 100};

/// The channels after the counts of each kind. From `Full` on, each is the largest value over the
/// pair's full sites.
enum SiteChannel : std::size_t {
  /// The target has a sequence, but no full site.
  NoFull = kSiteKinds,
  Full,
  Supplementary,
  Position,
  FromEnds,
  LinkedHere,
  LinkedNearby,
  Flank = LinkedNearby + kReaches.size(),
  SiteChannelCount = Flank + kFlankWords.size(),
};
using SiteValues = std::array<float, SiteChannelCount>;

/// A full site of a miRNA that is linked to the target.
struct LinkedSite {
  Index core;
  Index mirna;
  /// One link is shared between its sites.
  float share;
  /// A family's members bind at one place, which vouches only once for its surroundings.
  float share_of_place;
};

void describe_flanks(const SeedSite& site, std::string_view sequence, SiteValues& values) {
  constexpr Index kWidth = 40;
  const Index from = std::max(0, site.core - kWidth);
  const std::string_view flanks = sequence.substr(from, site.end() + kWidth - from);
  for (std::size_t channel = Flank; const std::string_view word : kFlankWords) {
    int count = 0;
    for (std::size_t i = 0; i + word.size() <= flanks.size(); ++i) {
      count += (flanks[i] == word.front()) & (flanks[i + word.size() - 1] == word.back());
    }
    values[channel++] = static_cast<float>(count) / flanks.size();
  }
}

void describe_company(const SeedSite& site, std::span<const LinkedSite> linked,
                      SiteValues& values) {
  constexpr Index kFarthest = 3 * kReaches.back();
  for (auto known = std::ranges::lower_bound(linked, site.core - kFarthest, {}, &LinkedSite::core);
       known != linked.end() && known->core <= site.core + kFarthest; ++known) {
    if (known->mirna == site.mirna) {
      continue;
    }
    if (known->core == site.core) {
      values[LinkedHere] += known->share;
      continue;
    }
    for (std::size_t channel = LinkedNearby; const float reach : kReaches) {
      values[channel++] +=
          known->share_of_place * std::exp(-std::abs(known->core - site.core) / reach);
    }
  }
}

class SiteChannels : public Source {
 public:
  SiteChannels(const Study& study, Side mirnas) : study_(study), mirnas_(mirnas) {}

  std::vector<std::string> kinds() const override { return {SiteChannelCount, kSeedSites}; }

  void fill(const Batch& batch, Slots slots) const override {
    const Batch by_target(batch.pairs(), other(mirnas_));
    SeedFinder finder;
    for (const Batch::Line& line : by_target.lines()) {
      const std::vector<std::string>& sequences =
          study_.nodes(other(mirnas_)).sequences[line.anchor];
      for (const auto [mirna, position] : line.entries) {
        std::fill_n(slots[position], SiteChannelCount, 0);
        slots[position][NoFull] = sequences.empty() || mirna_sequences()[mirna].empty() ? 0 : 1;
      }
      for (const std::string& sequence : sequences) {
        scan(line, sequence, finder, slots);
      }
    }
  }

 private:
  const TextLists& mirna_sequences() const { return study_.nodes(mirnas_).sequences; }

  void scan(const Batch::Line& line, std::string_view sequence, SeedFinder& finder,
            Slots slots) const {
    // The finder knows each miRNA by its entry in the line.
    finder.clear();
    for (Index entry = 0; entry < std::ssize(line.entries); ++entry) {
      for (const std::string& mirna : mirna_sequences()[line.entries[entry].partner]) {
        finder.add(entry, mirna);
      }
    }
    std::vector<SeedSite> sites;
    finder.find(sequence, sites);
    const std::vector<LinkedSite> linked = std::ranges::any_of(sites, is_full)
                                               ? linked_sites(line.anchor, sequence, finder)
                                               : std::vector<LinkedSite>();
    for (SeedSite site : sites) {
      const std::span own(slots[line.entries[site.mirna].position], SiteChannelCount);
      site.mirna = line.entries[site.mirna].partner;
      float& log_count = own[static_cast<int>(site.kind)];
      log_count = std::log(std::exp(log_count) + 1);
      if (is_full(site)) {
        own[NoFull] = 0;
        std::ranges::transform(own, describe(site, sequence, linked), own.begin(),
                               std::ranges::max);
      }
    }
  }

  std::vector<LinkedSite> linked_sites(Index target, std::string_view sequence,
                                       SeedFinder& finder) const {
    finder.clear();
    for (const Index mirna : study_.partners(other(mirnas_))[target]) {
      add_mirna(finder, mirna_sequences(), mirna);
    }
    std::vector<SeedSite> sites;
    finder.find(sequence, sites);
    std::erase_if(sites, std::not_fn(is_full));
    std::vector<Index> owners(sites.size());
    std::ranges::transform(sites, owners.begin(), &SeedSite::mirna);
    std::ranges::sort(owners);
    std::vector<LinkedSite> linked(sites.size());
    std::ranges::transform(sites, linked.begin(), [&](const SeedSite& site) {
      const float share = 1.0F / std::ranges::equal_range(owners, site.mirna).size();
      const auto family = std::ranges::equal_range(sites, site.core, {}, &SeedSite::core).size();
      return LinkedSite{site.core, site.mirna, share, share / family};
    });
    return linked;
  }

  SiteValues describe(const SeedSite& site, std::string_view sequence,
                      std::span<const LinkedSite> linked) const {
    const auto length = static_cast<Index>(sequence.size());
    SiteValues values{};
    for (const std::string& mirna : mirna_sequences()[site.mirna]) {
      if (is_mature(mirna)) {
        values[Supplementary] =
            std::max<float>(values[Supplementary], supplementary_pairs(mirna, sequence, site));
      }
    }
    values[Full] = 1;
    values[Position] = static_cast<float>(site.core) / length;
    values[FromEnds] = std::min(site.core, length - site.core);
    describe_company(site, linked, values);
    describe_flanks(site, sequence, values);
    std::ranges::transform(values, values.begin(), [](float value) { return std::log(1 + value); });
    return values;
  }

  const Study& study_;
  Side mirnas_;
};

}  // namespace

std::unique_ptr<Source> make_site_channels(const Study& study, Side mirnas) {
  return std::make_unique<SiteChannels>(study, mirnas);
}

std::vector<float> log_partners_with_sites(const SideData& side_data, Side side) {
  const Side mirnas = mirna_side(side_data).value();
  SeedFinder finder;
  for (Index mirna = 0; mirna < side_data.nodes(mirnas).size(); ++mirna) {
    add_mirna(finder, side_data.nodes(mirnas).sequences, mirna);
  }
  std::vector<float> counts(side_data.nodes(side).size());
  std::vector<Index> last_target(side_data.nodes(mirnas).size(), -1);
  std::vector<SeedSite> sites;
  for (Index target = 0; target < side_data.nodes(other(mirnas)).size(); ++target) {
    sites.clear();
    for (const std::string& sequence : side_data.nodes(other(mirnas)).sequences[target]) {
      finder.find(sequence, sites);
    }
    for (const SeedSite& site : sites) {
      if (is_full(site) && std::exchange(last_target[site.mirna], target) != target) {
        ++counts[side == mirnas ? site.mirna : target];
      }
    }
  }
  std::ranges::transform(counts, counts.begin(), [](float count) { return std::log1p(count); });
  return counts;
}

}  // namespace hgcn::fusion
