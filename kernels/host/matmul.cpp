#include "../errors.hpp"

namespace kernels {
namespace {

float element(const float* matrix, std::size_t row, std::size_t column, int rows, int columns,
              bool transposed) {
  return matrix[transposed ? column * rows + row : row * columns + column];
}

// For any layout: one dot product for each element.
void multiply_by_dots(float* c, const float* a, const float* b, const Product& product) {
  for (int row = 0; row < product.rows; ++row) {
    for (int column = 0; column < product.columns; ++column) {
      float sum = 0;
      for (int k = 0; k < product.depth; ++k) {
        sum += element(a, row, k, product.rows, product.depth, product.transpose_a) *
               element(b, k, column, product.depth, product.columns, product.transpose_b);
      }
      *c++ = sum;
    }
  }
}

// For a B that is stored by rows: adds up whole rows of it, which vectorises.
void multiply_by_rows(float* __restrict c, const float* a, const float* b, const Product& product) {
  const std::size_t columns = product.columns;
  for (int row = 0; row < product.rows; ++row, c += columns) {
    for (std::size_t column = 0; column < columns; ++column) c[column] = 0;
    for (int k = 0; k < product.depth; ++k) {
      const float factor = element(a, row, k, product.rows, product.depth, product.transpose_a);
      for (std::size_t column = 0; column < columns; ++column) c[column] += factor * b[k * columns + column];
    }
  }
}

}  // namespace

void batched_matmul(float* c, const float* a, const float* b, const Product& product) {
  validate(product);
  const auto multiply = product.transpose_b ? multiply_by_dots : multiply_by_rows;
  for (std::size_t slice = 0; slice < static_cast<std::size_t>(product.batch); ++slice) {
    multiply(c + slice * product.rows * product.columns, a + slice * product.rows * product.depth,
             b + slice * product.depth * product.columns, product);
  }
}

}  // namespace kernels
