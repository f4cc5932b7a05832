#include <cstring>

#include "../errors.hpp"

namespace kernels {

void copy(float* to, const float* from, const Shape& shape) {
  validate(shape);
  constexpr std::size_t chunk = 64;
  const std::size_t length = shape.length();
  std::size_t done = 0;
  for (; done + chunk <= length; done += chunk) std::memcpy(to + done, from + done, chunk * sizeof(float));
  for (; done < length; ++done) to[done] = from[done];
}

}  // namespace kernels
