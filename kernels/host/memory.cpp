#include <cstdlib>
#include <cstring>

#include "../errors.hpp"

namespace kernels {

// Whole pages, so that an array's alignment never depends on what was allocated before it.
Array::Array(std::size_t length) : length_(length) {
  constexpr std::size_t page = 4096;
  data_ = static_cast<float*>(std::aligned_alloc(page, (length / (page / sizeof(float)) + 1) * page));
  if (data_ == nullptr) fail("allocate", "out of memory");
}

Array::~Array() { std::free(data_); }

void upload(float* to, const float* host, std::size_t length) {
  std::memcpy(to, host, length * sizeof(float));
}

void download(float* host, const float* from, std::size_t length) {
  std::memcpy(host, from, length * sizeof(float));
}

// On the host, all work is done when its call returns.
void synchronize() {}

}  // namespace kernels
