#include <cstdint>

#include "launch.cuh"

namespace kernels {
namespace {

constexpr int threads = 256;

// Each thread moves one Chunk. The thread at the end moves what is left, one float at a time.
template <typename Chunk>
__global__ void copy_chunks(float* to, const float* from, std::size_t length) {
  constexpr int width = sizeof(Chunk) / sizeof(float);
  const std::size_t first = (std::size_t{blockIdx.x} * threads + threadIdx.x) * width;
  if (first + width <= length) {
    *reinterpret_cast<Chunk*>(to + first) = *reinterpret_cast<const Chunk*>(from + first);
  } else {
    for (std::size_t i = first; i < length; ++i) to[i] = from[i];
  }
}

bool is_aligned(const float* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer) % sizeof(float4) == 0;
}

}  // namespace

void copy(float* to, const float* from, const Shape& shape) {
  validate(shape);
  const std::size_t length = shape.length();
  if (length == 0) return;
  if (is_aligned(to) && is_aligned(from)) {
    copy_chunks<float4><<<blocks_for(length, 4 * threads), threads>>>(to, from, length);
  } else {
    copy_chunks<float><<<blocks_for(length, threads), threads>>>(to, from, length);
  }
  check_launch("copy");
}

}  // namespace kernels
