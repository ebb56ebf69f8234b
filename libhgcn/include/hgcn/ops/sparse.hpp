#pragma once

#include <memory>

#include <ATen/core/Tensor.h>

#include "hgcn/data/adjacency.hpp"

namespace hgcn {

/// A sparse matrix as plain parts: a pattern, and one weight an entry on any device.
struct WeightedMatrix {
  /// Throws `Error` if the counts differ.
  WeightedMatrix(Adjacency entries, at::Tensor values);
  /// Every weight 1, in float32.
  explicit WeightedMatrix(const Adjacency& entries, at::Device device = at::kCPU);
  /// From a two-dimensional COO or CSR tensor; repeated entries are summed. Throws `Error`
  /// otherwise.
  WeightedMatrix(const at::Tensor& sparse);  // NOLINT(google-explicit-constructor)

  Adjacency pattern;
  at::Tensor weights;
};

/// A constant sparse matrix, prepared for many products: it is kept row by row together with its
/// transpose, so the gradient is another row-wise product. Copies share storage.
class SparseMatrix {
 public:
  /// From whatever makes a `WeightedMatrix`.
  explicit SparseMatrix(const WeightedMatrix& matrix);
  SparseMatrix(const at::Tensor& sparse);  // NOLINT(google-explicit-constructor)
  SparseMatrix(const Adjacency& pattern, const at::Tensor& values);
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
  struct Layout;
  struct Product;
  SparseMatrix(std::shared_ptr<const Layout> matrix, std::shared_ptr<const Layout> transpose)
      : matrix_(std::move(matrix)), transpose_(std::move(transpose)) {}

  std::shared_ptr<const Layout> matrix_;
  std::shared_ptr<const Layout> transpose_;
};

}  // namespace hgcn
