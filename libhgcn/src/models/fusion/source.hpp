#pragma once

#include <span>
#include <string>
#include <vector>

#include "hgcn/data/side_data.hpp"

namespace hgcn::fusion {

/// Pairs grouped by their end on one side, the anchor. Work is done once for each anchor.
class Batch {
 public:
  /// A pair, by its other end and its position in the list.
  struct Entry {
    Index partner;
    Index position;
  };
  struct Line {
    Index anchor;
    std::span<const Entry> entries;
  };

  /// `pairs` must outlive the batch. It is quickest if they are already in order of their anchors.
  Batch(std::span<const Pair> pairs, Side anchors);
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;

  Side side() const { return side_; }
  std::span<const Pair> pairs() const { return pairs_; }
  const std::vector<Line>& lines() const { return lines_; }

 private:
  Side side_;
  std::span<const Pair> pairs_;
  std::vector<Entry> entries_;
  std::vector<Line> lines_;
};

/// The positions of `pairs`, in order of their end on `side`.
std::vector<Index> order_by(std::span<const Pair> pairs, Side side);

/// Some adjacent columns of a row-major [pairs, channels] matrix.
struct Slots {
  float* first;
  std::int64_t stride;

  float* operator[](std::int64_t position) const { return first + position * stride; }
};

/// Gives some of the channels of any pair. It may be used from several threads.
class Source {
 public:
  virtual ~Source() = default;
  /// The kind of evidence that each of its channels is.
  virtual std::vector<std::string> kinds() const = 0;
  /// Does now whatever the first `fill` with these anchors would make other threads wait for.
  virtual void prepare(Side /*anchors*/) const {}
  /// Writes each of its channels for each pair.
  virtual void fill(const Batch& batch, Slots slots) const = 0;
};

}  // namespace hgcn::fusion
