#include "models/fusion/site_channels.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "hgcn/data/seed_sites.hpp"
#include "models/fusion/side_evidence.hpp"

namespace hgcn::fusion {
namespace {

bool is_strong(const SeedSite& site) {
  return site.kind != SiteKind::Sixmer;
}

void add_mirna(SeedFinder& finder, const TextLists& sequences, Index mirna) {
  for (const std::string& sequence : sequences[mirna]) {
    finder.add(mirna, sequence);
  }
}

/// The channels that follow the counts. Each is the largest value over a pair's strong sites.
enum SiteChannel {
  kAuContext = kSiteKinds,
  kSupplementary,
  kPosition,
  kFromEnds,
  kLinkedHere,
  kLinkedClose,
  kLinkedNear,
  kSiteChannels,
};
using SiteValues = std::array<float, kSiteChannels>;

class SiteChannels : public Source {
 public:
  SiteChannels(const Study& study, Side mirnas) : study_(study), mirnas_(mirnas) {}

  std::vector<std::string> kinds() const override { return {kSiteChannels, kSeedSites}; }

  void fill(const Batch& batch, Slots slots) const override {
    const Batch by_target(batch.pairs(), other(mirnas_));
    std::vector<SiteValues> values(study_.nodes(mirnas_).size());
    std::vector<Index> last_asked_by(values.size(), -1);
    SeedFinder asked;
    SeedFinder linked;
    for (const auto& [target, entries] : by_target.lines()) {
      asked.clear();
      for (const Batch::Entry& entry : entries) {
        if (std::exchange(last_asked_by[entry.partner], target) != target) {
          add_mirna(asked, mirna_sequences(), entry.partner);
          values[entry.partner] = {};
        }
      }
      for (const std::string& sequence : study_.nodes(other(mirnas_)).sequences[target]) {
        scan(target, sequence, asked, linked, values);
      }
      for (const auto [mirna, position] : entries) {
        std::ranges::transform(values[mirna], slots[position],
                               [](float value) { return value > 0 ? std::log1p(value) : 0; });
      }
    }
  }

 private:
  /// A strong site of a linked miRNA. One link is shared between its sites.
  struct LinkedSite {
    SeedSite site;
    float share;
  };

  const TextLists& mirna_sequences() const { return study_.nodes(mirnas_).sequences; }

  void scan(Index target, std::string_view sequence, const SeedFinder& asked, SeedFinder& spare,
            std::span<SiteValues> values) const {
    std::vector<SeedSite> sites;
    asked.find(sequence, sites);
    const std::vector<LinkedSite> linked = std::ranges::any_of(sites, is_strong)
                                               ? linked_sites(target, sequence, spare)
                                               : std::vector<LinkedSite>();
    for (const SeedSite& site : sites) {
      SiteValues& own = values[site.mirna];
      own[static_cast<int>(site.kind)] += 1;
      if (is_strong(site)) {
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
    std::erase_if(sites, std::not_fn(is_strong));
    std::vector<Index> owners(sites.size());
    std::ranges::transform(sites, owners.begin(), &SeedSite::mirna);
    std::ranges::sort(owners);
    std::vector<LinkedSite> linked(sites.size());
    std::ranges::transform(sites, linked.begin(), [&](const SeedSite& site) {
      return LinkedSite{site, 1.0F / std::ranges::equal_range(owners, site.mirna).size()};
    });
    return linked;
  }

  SiteValues describe(const SeedSite& site, std::string_view sequence,
                      std::span<const LinkedSite> linked) const {
    constexpr Index kFlank = 30;
    const auto length = static_cast<Index>(sequence.size());
    const Index from = std::max(0, site.begin() - kFlank);
    SiteValues values{};
    values[kAuContext] = 1 - gc_content(sequence.substr(from, site.end() + kFlank - from));
    for (const std::string& mirna : mirna_sequences()[site.mirna]) {
      if (is_mature(mirna)) {
        values[kSupplementary] =
            std::max<float>(values[kSupplementary], supplementary_pairs(mirna, sequence, site));
      }
    }
    values[kPosition] = static_cast<float>(site.core) / length;
    values[kFromEnds] = std::min(site.core, length - site.core);

    // Binding is observed in stretches of a transcript, so known sites vouch for those nearby.
    constexpr float kClose = 20;
    constexpr float kNear = 100;
    constexpr Index kReach = 300;
    const auto core_of = [](const LinkedSite& known) { return known.site.core; };
    for (auto known = std::ranges::lower_bound(linked, site.core - kReach, {}, core_of);
         known != linked.end() && known->site.core < site.core + kReach; ++known) {
      if (known->site.mirna == site.mirna) {
        continue;
      }
      if (const float distance = std::abs(known->site.core - site.core); distance <= 1) {
        values[kLinkedHere] += known->share;
      } else {
        values[kLinkedClose] += known->share * std::exp(-distance / kClose);
        values[kLinkedNear] += known->share * std::exp(-distance / kNear);
      }
    }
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
      if (is_strong(site) && std::exchange(last_target[site.mirna], target) != target) {
        ++counts[side == mirnas ? site.mirna : target];
      }
    }
  }
  std::ranges::transform(counts, counts.begin(), [](float count) { return std::log1p(count); });
  return counts;
}

float gc_content(std::string_view sequence) {
  const auto count =
      std::ranges::count_if(sequence, [](char letter) { return letter == 'G' || letter == 'C'; });
  return sequence.empty() ? 0 : static_cast<float>(count) / sequence.size();
}

}  // namespace hgcn::fusion
