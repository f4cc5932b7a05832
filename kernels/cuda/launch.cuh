#pragma once

#include <cuda_runtime.h>

#include "../errors.hpp"

namespace kernels {

inline void check(cudaError_t status, const char* action) {
  if (status != cudaSuccess) fail(action, cudaGetErrorString(status));
}

inline void check_launch(const char* kernel) { check(cudaGetLastError(), kernel); }

inline unsigned blocks_for(std::size_t items, int per_block) {
  return static_cast<unsigned>((items + per_block - 1) / per_block);
}

}  // namespace kernels
