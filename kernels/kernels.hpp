// A small library of array kernels, with one implementation in CUDA and one for the host.
//
// Pointers name device memory unless they are called `host`. Work is queued on the default stream, and
// only download() and synchronize() wait for it. Every failure throws std::runtime_error.
#pragma once

#include <cstddef>

#ifdef __CUDACC__
#define KERNELS_ANYWHERE __host__ __device__
#else
#define KERNELS_ANYWHERE
#endif

namespace kernels {

// Owns `length` floats of device memory, which start with no defined value.
class Array {
 public:
  explicit Array(std::size_t length);
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array();

  float* data() const { return data_; }
  std::size_t length() const { return length_; }

 private:
  float* data_ = nullptr;
  std::size_t length_;
};

void upload(float* to, const float* host, std::size_t length);
void download(float* host, const float* from, std::size_t length);
void synchronize();

// The dimensions of a dense array.
struct Shape {
  static constexpr int max_rank = 32;
  static constexpr std::size_t too_long = ~std::size_t{0};

  int rank = 0;
  std::size_t dimensions[max_rank] = {};

  // How many elements the array has, or too_long.
  KERNELS_ANYWHERE std::size_t length() const {
    std::size_t product = 1;
    for (int axis = 0; axis < rank; ++axis) {
      if (dimensions[axis] == 0) return 0;
      if (product > too_long / dimensions[axis]) return too_long;
      product *= dimensions[axis];
    }
    return product;
  }
};

// The arrays must not overlap.
void copy(float* to, const float* from, const Shape& shape);

// A batch of row-major products of a rows x depth matrix and a depth x columns one.
// A transposed operand is stored the other way round.
struct Product {
  int batch, rows, columns, depth;
  bool transpose_a, transpose_b;
};

void batched_matmul(float* c, const float* a, const float* b, const Product& product);

// Gradient descent with momentum, weight decay and clipping, on the squared distance from a target.
struct Descent {
  int steps;
  float rate = 0.1f, momentum = 0.9f, decay = 0.01f, limit = 0.5f;
};

// Fits `weights` to `target`, starting from zero. `scratch` holds twice `length` floats.
void descend(float* weights, float* scratch, const float* target, int length, const Descent& descent);

constexpr int head_width = 64;

// softmax(Q K' / sqrt(head_width)) V. Each array is heads x tokens x head_width, from the start of an Array.
void attention(float* out, const float* queries, const float* keys, const float* values, int heads,
               int tokens);

}  // namespace kernels
