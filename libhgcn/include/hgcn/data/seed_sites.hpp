#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "hgcn/data/side_data.hpp"

// Canonical miRNA target sites (Bartel 2009). Sequences are as a study holds them: in capitals,
// 5' to 3', with T for U.
namespace hgcn {

/// From weakest to strongest. Each pairs with nucleotides 2 to 7 of the miRNA; `A1` adds an A
/// opposite nucleotide 1, `M8` a match to nucleotide 8, and the 8mer both.
enum class SiteKind { Sixmer, SevenmerA1, SevenmerM8, Eightmer };
inline constexpr int kSiteKinds = 4;
/// "6mer", "7mer-A1", "7mer-m8" or "8mer".
std::string_view site_name(SiteKind kind);

struct SeedSite {
  SiteKind kind = SiteKind::Sixmer;
  /// Where in the target, from 0, the six letters that pair with nucleotides 7 to 2 start.
  Index core = 0;
  /// The number that the miRNA was added to a `SeedFinder` under.
  Index mirna = 0;

  /// The whole site is the target's letters [begin, end).
  Index begin() const { return core - (kind >= SiteKind::SevenmerM8 ? 1 : 0); }
  Index end() const {
    return core + (kind == SiteKind::SevenmerA1 || kind == SiteKind::Eightmer ? 7 : 6);
  }
};

/// Whether it has 8 to 30 letters, all of them nucleotides. A hairpin has no seed of its own.
bool is_mature(std::string_view sequence);
/// Nucleotides 2 to 8 of a mature miRNA.
std::string_view seed_of(std::string_view mature);
/// Whether most of these sequences are mature miRNAs.
bool mostly_mature(const TextLists& sequences);
/// The side of mature miRNAs, if the other side has longer sequences for them to bind.
std::optional<Side> mirna_side(const SideData& side_data);

/// The sites of one miRNA, by position; none unless it is mature.
std::vector<SeedSite> seed_sites(std::string_view mirna, std::string_view target);

/// The longest run of pairs between the miRNA's 3' part, from nucleotide 10 on, and the letters of
/// the target just before the site.
int supplementary_pairs(std::string_view mirna, std::string_view target, const SeedSite& site);

/// Finds the sites of many miRNAs in one pass over a target.
class SeedFinder {
 public:
  SeedFinder();

  /// Does nothing unless `sequence` is mature.
  void add(Index mirna, std::string_view sequence);
  /// Forgets the miRNAs, in time linear in their number.
  void clear();
  /// Appends the sites in `target`, by position.
  void find(std::string_view target, std::vector<SeedSite>& sites) const;

 private:
  static constexpr int kCores = 1 << 12;
  static constexpr Index kNone = -1;

  struct Seed {
    Index mirna;
    int core;
    char opposite_eighth;
    /// The next seed with the same core.
    Index next;
  };

  std::vector<Seed> seeds_;
  /// The first seed that binds each word of six letters.
  std::array<Index, kCores> first_{};
};

}  // namespace hgcn
