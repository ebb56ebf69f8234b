#pragma once

#include <memory>

#include <ATen/core/Tensor.h>

#include "hgcn/data/adjacency.hpp"

namespace hgcn {

/// A constant sparse matrix, prepared for many products: it is kept in CSR form together with its
/// transpose, so the gradient is another row-wise product. Copies share storage.
class SparseMatrix {
 public:
  /// From a two-dimensional COO or CSR tensor on any device; repeated entries are summed.
  SparseMatrix(const at::Tensor& sparse);  // NOLINT(google-explicit-constructor)
  /// From a pattern and one value an entry, on the device of `values`.
  SparseMatrix(const Adjacency& pattern, const at::Tensor& values);
  /// The float32 0/1 matrix.
  explicit SparseMatrix(const Adjacency& pattern, at::Device device = at::kCPU);

  std::int64_t rows() const;
  std::int64_t columns() const;
  at::TensorOptions options() const;
  SparseMatrix transposed() const { return {transpose_, matrix_}; }

  /// `this [rows, columns] x dense [columns, width]`, differentiable in `dense`. On the CPU each
  /// row is summed in a fixed order, whatever the thread count. Throws `Error` if the shapes,
  /// element types or devices differ.
  at::Tensor operator*(const at::Tensor& dense) const;

 private:
  struct Csr;
  SparseMatrix(std::shared_ptr<const Csr> matrix, std::shared_ptr<const Csr> transpose)
      : matrix_(std::move(matrix)), transpose_(std::move(transpose)) {}

  std::shared_ptr<const Csr> matrix_;
  std::shared_ptr<const Csr> transpose_;
};

}  // namespace hgcn
