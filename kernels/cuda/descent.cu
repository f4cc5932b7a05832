#include "launch.cuh"

namespace kernels {
namespace {

constexpr int threads = 256;

__device__ unsigned element() { return blockIdx.x * threads + threadIdx.x; }

__global__ void find_gradient(int length, float* gradient, const float* weights, const float* target) {
  if (const unsigned i = element(); i < length) gradient[i] = weights[i] - target[i];
}

__global__ void add_decay(int length, float* gradient, const float* weights, float decay) {
  if (const unsigned i = element(); i < length) gradient[i] += decay * weights[i];
}

__global__ void clip(int length, float* gradient, float limit) {
  if (const unsigned i = element(); i < length) gradient[i] = fminf(fmaxf(gradient[i], -limit), limit);
}

__global__ void accelerate(int length, float* velocity, const float* gradient, float momentum) {
  if (const unsigned i = element(); i < length) velocity[i] = momentum * velocity[i] + gradient[i];
}

__global__ void update(int length, float* weights, const float* velocity, float rate) {
  if (const unsigned i = element(); i < length) weights[i] -= rate * velocity[i];
}

template <typename Kernel, typename... Arguments>
void apply(Kernel kernel, int length, Arguments... arguments) {
  kernel<<<blocks_for(length, threads), threads>>>(length, arguments...);
  check_launch("descend");
}

}  // namespace

void descend(float* weights, float* scratch, const float* target, int length, const Descent& descent) {
  validate(descent, length);
  float* gradient = scratch;
  float* velocity = scratch + length;
  check(cudaMemsetAsync(weights, 0, length * sizeof(float)), "descend");
  check(cudaMemsetAsync(velocity, 0, length * sizeof(float)), "descend");
  for (int step = 0; step < descent.steps; ++step) {
    apply(find_gradient, length, gradient, weights, target);
    apply(add_decay, length, gradient, weights, descent.decay);
    apply(clip, length, gradient, descent.limit);
    apply(accelerate, length, velocity, gradient, descent.momentum);
    apply(update, length, weights, velocity, descent.rate);
  }
}

}  // namespace kernels
