#include "errors.hpp"

#include <cstdio>
#include <stdexcept>

namespace kernels {

void fail(const char* action, const char* reason) {
  char message[256];
  std::snprintf(message, sizeof message, "%s: %s", action, reason);
  throw std::runtime_error(message);
}

void validate(const Shape& shape) {
  if (shape.rank < 0 || shape.rank > Shape::max_rank) fail("copy", "the rank is out of range");
  if (shape.length() > Shape::too_long / sizeof(float)) fail("copy", "the array is too long");
}

void validate(const Product& product) {
  if (product.batch < 1) fail("batched_matmul", "the batch is empty");
  if (product.rows < 1 || product.columns < 1 || product.depth < 1)
    fail("batched_matmul", "a matrix is empty");
}

void validate(const Descent& descent, int length) {
  if (length < 1) fail("descend", "there are no weights");
  if (descent.steps < 0) fail("descend", "the number of steps is negative");
}

void validate_attention(int heads, int tokens) {
  if (heads < 1) fail("attention", "there are no heads");
  if (tokens < 1) fail("attention", "there are no tokens");
}

}  // namespace kernels
