#include "hgcn/ops/tensors.hpp"

#include <algorithm>
#include <array>

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Context.h>
#include <ATen/ops/_sparse_coo_tensor_unsafe.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>

#include "hgcn/core/error.hpp"

namespace hgcn {
namespace {

using ElementType = std::pair<Element, at::ScalarType>;
constexpr std::array<ElementType, 6> kElementTypes = {{{Element::Bool, at::kBool},
                                                       {Element::U8, at::kByte},
                                                       {Element::I32, at::kInt},
                                                       {Element::I64, at::kLong},
                                                       {Element::F32, at::kFloat},
                                                       {Element::F64, at::kDouble}}};

template <class Value, class Items, class Project = std::identity>
at::Tensor vector_of(const Items& items, Project project = {}) {
  at::Tensor result = at::empty({std::ssize(items)}, c10::CppTypeToScalarType<Value>::value);
  std::ranges::transform(items, result.data_ptr<Value>(), project);
  return result;
}

at::Tensor on_host(const at::Tensor& tensor, at::ScalarType type) {
  return tensor.detach().to(at::kCPU, type).contiguous();
}

}  // namespace

PairIndex to_tensor(std::span<const Pair> pairs) {
  return {vector_of<std::int64_t>(pairs, &Pair::row),
          vector_of<std::int64_t>(pairs, &Pair::column)};
}

std::vector<Pair> to_pairs(const PairIndex& pairs) {
  const at::Tensor both = on_host(at::stack({pairs.rows, pairs.columns}, 1), at::kInt);
  const Index* ends = both.const_data_ptr<Index>();
  std::vector<Pair> result(pairs.size());
  for (std::size_t i = 0; i < result.size(); ++i) {
    result[i] = {ends[2 * i], ends[(2 * i) + 1]};
  }
  return result;
}

at::Tensor to_tensor(std::span<const Index> nodes) {
  return vector_of<std::int64_t>(nodes);
}

at::Tensor to_tensor(std::span<const float> values) {
  return vector_of<float>(values);
}

at::Tensor to_tensor(const Features& features) {
  return vector_of<float>(features.values).view({std::ssize(features.present), features.width});
}

std::vector<float> to_floats(const at::Tensor& tensor) {
  const at::Tensor values = on_host(tensor, at::kFloat);
  return {values.const_data_ptr<float>(), values.const_data_ptr<float>() + values.numel()};
}

at::Tensor to_dense(const Adjacency& adjacency) {
  at::Tensor result = at::zeros({adjacency.rows(), adjacency.columns()}, at::kFloat);
  auto cells = result.accessor<float, 2>();
  for (Index row = 0; row < adjacency.rows(); ++row) {
    for (const Index column : adjacency[row]) {
      cells[row][column] = 1;
    }
  }
  return result;
}

at::Tensor to_coo(const Adjacency& adjacency) {
  const PairIndex entries = to_tensor(adjacency.pairs());
  return at::_sparse_coo_tensor_unsafe(
      at::stack({entries.rows, entries.columns}), at::ones({entries.size()}, at::kFloat),
      {adjacency.rows(), adjacency.columns()}, at::dtype(at::kFloat).layout(at::kSparse),
      /*is_coalesced=*/true);
}

at::Tensor degrees(const Adjacency& adjacency) {
  return vector_of<std::int64_t>(adjacency.offsets()).diff().to(at::kFloat);
}

Array to_array(const at::Tensor& tensor) {
  const auto kind = std::ranges::find(kElementTypes, tensor.scalar_type(), &ElementType::second);
  if (kind == kElementTypes.end()) {
    throw Error(std::string("cannot store a tensor of ") + c10::toString(tensor.scalar_type()));
  }
  const auto kept = std::make_shared<const at::Tensor>(on_host(tensor, kind->second));
  return {kind->first,
          kept->sizes().vec(),
          {static_cast<const char*>(kept->const_data_ptr()), kept->nbytes()},
          kept};
}

at::Tensor to_tensor(const Array& array) {
  at::Tensor result = at::empty(
      array.shape, std::ranges::find(kElementTypes, array.element, &ElementType::first)->second);
  prefer_huge_pages(result.data_ptr(), result.nbytes());
  array.bytes.copy(static_cast<char*>(result.data_ptr()), result.nbytes());
  return result;
}

at::Generator make_generator(Random random, at::Device device) {
  if (device.is_cpu()) {
    return at::detail::createCPUGenerator(random.next());
  }
  at::Generator generator = at::globalContext().defaultGenerator(device).clone();
  generator.set_current_seed(random.next());
  return generator;
}

}  // namespace hgcn
