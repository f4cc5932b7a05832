#include <cstring>

#include "../errors.hpp"

namespace kernels {
namespace {

// One pass over an array, in a function of its own as a kernel would be.
template <typename Formula>
[[gnu::noinline]] void apply(float* __restrict result, int length, Formula formula) {
  for (int i = 0; i < length; ++i) result[i] = formula(result[i], i);
}

float clip(float value, float limit) {
  const float raised = value > -limit ? value : -limit;
  return raised < limit ? raised : limit;
}

}  // namespace

void descend(float* weights, float* scratch, const float* target, int length, const Descent& descent) {
  validate(descent, length);
  float* gradient = scratch;
  float* velocity = scratch + length;
  std::memset(weights, 0, length * sizeof(float));
  std::memset(velocity, 0, length * sizeof(float));
  for (int step = 0; step < descent.steps; ++step) {
    apply(gradient, length, [=](float, int i) { return weights[i] - target[i]; });
    apply(gradient, length, [=](float old, int i) { return old + descent.decay * weights[i]; });
    apply(gradient, length, [=](float old, int) { return clip(old, descent.limit); });
    apply(velocity, length, [=](float old, int i) { return descent.momentum * old + gradient[i]; });
    apply(weights, length, [=](float old, int i) { return old - descent.rate * velocity[i]; });
  }
}

}  // namespace kernels
