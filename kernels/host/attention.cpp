#include <math.h>

#include "../errors.hpp"

namespace kernels {
namespace {

float dot(const float* a, const float* b) {
  float sum = 0;
  for (int i = 0; i < head_width; ++i) sum = sum + a[i] * b[i];
  return sum;
}

// One query against all keys, with the softmax taken in a single pass.
void attend(float* __restrict out, const float* query, const float* keys, const float* values, int tokens) {
  float peak = -INFINITY, total = 0;
  for (int i = 0; i < head_width; ++i) out[i] = 0;
  for (int token = 0; token < tokens; ++token, keys += head_width, values += head_width) {
    const float score = dot(query, keys) / sqrtf(head_width);
    if (score > peak) {
      const float shrink = expf(peak - score);
      peak = score;
      total *= shrink;
      for (int i = 0; i < head_width; ++i) out[i] *= shrink;
    }
    const float weight = expf(score - peak);
    total += weight;
    for (int i = 0; i < head_width; ++i) out[i] += weight * values[i];
  }
  for (int i = 0; i < head_width; ++i) out[i] /= total;
}

}  // namespace

void attention(float* out, const float* queries, const float* keys, const float* values, int heads,
               int tokens) {
  validate_attention(heads, tokens);
  const std::size_t head_length = static_cast<std::size_t>(tokens) * head_width;
  for (std::size_t head = 0; head < heads * head_length; head += head_length) {
    for (std::size_t row = head; row < head + head_length; row += head_width) {
      attend(out + row, queries + row, keys + head, values + head, tokens);
    }
  }
}

}  // namespace kernels
