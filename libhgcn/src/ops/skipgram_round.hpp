#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hgcn {

/// Where each shard of a round finds the rows that it trains. A row that only one shard uses is
/// trained where it is. Of any other, each shard gets a copy of its own, past the model's last row.
struct Round {
  using Row = std::uint32_t;

  /// One use of a row. If `source` differs from `place`, it is to be copied there first.
  struct Use {
    Row source;
    Row place;
  };

  /// A row with its `copies`, which lie side by side.
  struct Shared {
    Row row;
    Row first_copy;
    Row copies;
  };

  Round() = default;
  /// `rows` lists the rows in the order of their use, `shard_uses` to a shard. There are never
  /// more copies than uses.
  Round(std::span<const Row> rows, std::size_t shard_uses, Row model_rows);

  std::vector<Use> uses;
  std::vector<Shared> shared;
};

}  // namespace hgcn
