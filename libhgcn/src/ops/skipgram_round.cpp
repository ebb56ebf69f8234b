#include "ops/skipgram_round.hpp"

#include <algorithm>

namespace hgcn {

Round::Round(std::span<const Row> rows, std::size_t shard_uses, Row model_rows)
    : uses(rows.size()) {
  struct State {
    // One past the latest use so far, and later the row's first copy.
    Row mark = 0;
    Row shards = 0;
  };
  std::vector<State> states(model_rows);
  std::vector<Row> shared_rows(rows.size() + 1);
  std::size_t shared_count = 0;

  // The loops avoid branches, which would be unpredictable. This one leaves in each use whether it
  // is its shard's first, and how many shards had the row before.
  for (std::size_t begin = 0; begin < rows.size(); begin += shard_uses) {
    for (std::size_t i = begin; i < std::min(begin + shard_uses, rows.size()); ++i) {
      State& state = states[rows[i]];
      const Row first = state.mark <= begin;
      state = {static_cast<Row>(i + 1), state.shards + first};
      uses[i] = {first, state.shards - 1};
      shared_rows[shared_count] = rows[i];
      shared_count += first & (state.shards == 2);
    }
  }
  Row next_copy = model_rows;
  shared.reserve(shared_count);
  for (const Row row : std::span(shared_rows).first(shared_count)) {
    shared.push_back({row, next_copy, states[row].shards});
    states[row].mark = next_copy;
    next_copy += states[row].shards;
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto [first, earlier_shards] = uses[i];
    const State& state = states[rows[i]];
    const Row shift = (state.shards > 1) * (state.mark + earlier_shards - rows[i]);
    uses[i] = {rows[i] + (1 - first) * shift, rows[i] + shift};
  }
}

}  // namespace hgcn
