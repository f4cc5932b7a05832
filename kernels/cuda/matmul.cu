#include "launch.cuh"

namespace kernels {
namespace {

constexpr int tile = 32;
constexpr int warps = 8;
constexpr int rows_per_thread = tile / warps;

// The spare column keeps a transposed store off a single bank.
using Tile = float[tile][tile + 1];

// Loads the tile at (top, left) of a rows x columns matrix. A warp reads neighbours in either layout.
__device__ void load_tile(Tile& to, const float* matrix, int rows, int columns, int top, int left,
                          bool transposed) {
  for (int line = threadIdx.y; line < tile; line += warps) {
    const int y = transposed ? threadIdx.x : line;
    const int x = transposed ? line : threadIdx.x;
    const std::size_t row = top + y, column = left + x;
    const bool inside = row < rows && column < columns;
    to[y][x] = inside ? matrix[transposed ? column * rows + row : row * columns + column] : 0.0f;
  }
}

// A block computes one tile of one slice.
__global__ void multiply_tiles(float* c, const float* a, const float* b, Product product) {
  __shared__ Tile a_tile, b_tile;
  const std::size_t slice = blockIdx.x;
  const int top = blockIdx.y * tile, left = blockIdx.z * tile;
  a += slice * product.rows * product.depth;
  b += slice * product.depth * product.columns;

  float sums[rows_per_thread] = {};
  for (int start = 0; start < product.depth; start += tile) {
    load_tile(a_tile, a, product.rows, product.depth, top, start, product.transpose_a);
    load_tile(b_tile, b, product.depth, product.columns, start, left, product.transpose_b);
    __syncthreads();
    for (int k = 0; k < tile; ++k) {
      for (int i = 0; i < rows_per_thread; ++i) {
        sums[i] += a_tile[threadIdx.y + i * warps][k] * b_tile[k][threadIdx.x];
      }
    }
    __syncthreads();
  }

  for (int i = 0; i < rows_per_thread; ++i) {
    const int row = top + threadIdx.y + i * warps, column = left + threadIdx.x;
    if (row >= product.rows || column >= product.columns) continue;
    c[(slice * product.rows + row) * product.columns + column] = sums[i];
  }
}

void launch(float* c, const float* a, const float* b, const Product& product) {
  const dim3 grid(product.batch, blocks_for(product.rows, tile), blocks_for(product.columns, tile));
  multiply_tiles<<<grid, dim3(tile, warps)>>>(c, a, b, product);
  check_launch("batched_matmul");
}

}  // namespace

void batched_matmul(float* c, const float* a, const float* b, const Product& product) {
  validate(product);
  launch(c, a, b, product);
}

}  // namespace kernels
