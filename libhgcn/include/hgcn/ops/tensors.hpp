#pragma once

#include <span>
#include <vector>

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>

#include "hgcn/core/random.hpp"
#include "hgcn/data/side_data.hpp"
#include "hgcn/io/safetensors.hpp"

// Conversions between the study's plain containers and tensors. All of them copy, and tensors come
// out on the CPU.
namespace hgcn {

/// A list of pairs on a device: two int64 vectors of one length.
struct PairIndex {
  at::Tensor rows;
  at::Tensor columns;

  std::int64_t size() const { return rows.size(0); }
  PairIndex to(at::Device device) const { return {rows.to(device), columns.to(device)}; }
};

/// One vector a node: [rows, width] and [columns, width].
struct Embeddings {
  at::Tensor rows;
  at::Tensor columns;

  const at::Tensor& of(Side side) const { return side == Side::Rows ? rows : columns; }
};

PairIndex to_tensor(std::span<const Pair> pairs);
std::vector<Pair> to_pairs(const PairIndex& pairs);

/// int64 [n].
at::Tensor to_tensor(std::span<const Index> nodes);
/// float32 [n].
at::Tensor to_tensor(std::span<const float> values);
/// float32 [nodes, width].
at::Tensor to_tensor(const Features& features);
/// The values of any tensor, in row-major order.
std::vector<float> to_floats(const at::Tensor& tensor);

/// The 0/1 matrix, float32, dense or as a coalesced COO tensor.
at::Tensor to_dense(const Adjacency& adjacency);
at::Tensor to_coo(const Adjacency& adjacency);
/// float32 [rows].
at::Tensor degrees(const Adjacency& adjacency);

/// Throws `Error` for an element type that `Element` lacks.
Array to_array(const at::Tensor& tensor);
at::Tensor to_tensor(const Array& array);

/// A Torch generator of its own, seeded from `random`. Torch's global one is shared between
/// threads.
at::Generator make_generator(Random random, at::Device device = at::kCPU);

}  // namespace hgcn
