#include "hgcn/data/seed_sites.hpp"

#include <algorithm>
#include <string>

#include <gtest/gtest.h>

#include "hgcn/core/random.hpp"

namespace hgcn {
namespace {

// Nucleotides 2 to 8 are GATCCGT, so the 8mer site reads ACGGATC, then A.
const std::string kMirna = "TGATCCGTAAGCTTCAGGCATT";

std::string describe(const std::string& mirna, const std::string& target) {
  std::string text;
  for (const SeedSite& site : seed_sites(mirna, target)) {
    text += std::string(site_name(site.kind)) + " " + std::to_string(site.begin()) + " " +
            target.substr(site.begin(), site.end() - site.begin()) + ";";
  }
  return text;
}

TEST(SeedSites, NamesEachKindWithItsPosition) {
  EXPECT_EQ(describe(kMirna, "TTACGGATCATT"), "8mer 2 ACGGATCA;");
  EXPECT_EQ(describe(kMirna, "TTACGGATCGTT"), "7mer-m8 2 ACGGATC;");
  EXPECT_EQ(describe(kMirna, "TTTCGGATCATT"), "7mer-A1 3 CGGATCA;");
  EXPECT_EQ(describe(kMirna, "CGGATCCGGATC"), "6mer 0 CGGATC;6mer 6 CGGATC;");
}

TEST(SeedSites, AnUnknownLetterPairsWithNothing) {
  EXPECT_EQ(describe(kMirna, "TTACGGNTCATT"), "");
  EXPECT_EQ(describe(kMirna, "NCGGATCN"), "6mer 1 CGGATC;");
}

TEST(SeedSites, AHairpinHasNone) {
  EXPECT_EQ(describe(kMirna + kMirna + kMirna, "TTACGGATCATT"), "");
}

TEST(SeedSites, CountsPairsBeyondTheSeed) {
  // GAAGC pairs with nucleotides 15 to 11.
  const std::string target = "AAAAAAAAGAAGCAAACGGATCA";
  EXPECT_EQ(supplementary_pairs(kMirna, target, seed_sites(kMirna, target).at(0)), 5);
  EXPECT_EQ(supplementary_pairs(kMirna, "CGGATC", seed_sites(kMirna, "CGGATC").at(0)), 0);
}

TEST(SeedSites, OnePassFindsWhatTextSearchFinds) {
  Random random(1);
  const auto draw = [&](int length) {
    std::string sequence;
    while (std::ssize(sequence) < length) {
      sequence += "ACGT"[random.below(4)];
    }
    return sequence;
  };
  const std::string target = draw(20000);
  SeedFinder finder;
  finder.add(7, kMirna);
  finder.clear();
  std::vector<std::pair<Index, Index>> expected;
  for (Index mirna = 0; mirna < 200; ++mirna) {
    const std::string sequence = draw(22);
    finder.add(mirna, sequence);
    std::string core;
    for (int i = 6; i >= 1; --i) {
      core += "TGCA"[std::string("ACGT").find(sequence[i])];
    }
    for (auto at = target.find(core); at != std::string::npos; at = target.find(core, at + 1)) {
      expected.emplace_back(mirna, at);
    }
  }
  std::vector<SeedSite> sites;
  finder.find(target, sites);
  std::vector<std::pair<Index, Index>> found(sites.size());
  std::ranges::transform(sites, found.begin(),
                         [](const SeedSite& site) { return std::pair(site.mirna, site.core); });
  std::ranges::sort(found);
  EXPECT_GT(expected.size(), 500U);
  EXPECT_EQ(found, expected);
}

}  // namespace
}  // namespace hgcn
