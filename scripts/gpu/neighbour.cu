// A bad neighbour: loads the GPU and a core in bursts of up to 4 s, about a fifth of the time, until it is
// killed.
#include <chrono>
#include <cstdio>
#include <random>
#include <thread>

__global__ void churn(float* data, std::size_t size) {
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x) {
    float value = data[i];
    for (int step = 0; step < 200; ++step) value = value * 0.999F + 1;
    data[i] = value;
  }
}

int main() {
  using Seconds = std::chrono::duration<double>;
  constexpr std::size_t size = std::size_t{1} << 27;
  std::mt19937 random(1);
  std::uniform_real_distribution<double> share(0.1, 1);
  float* data = nullptr;
  cudaError_t status = cudaMalloc(&data, size * sizeof(float));
  while (status == cudaSuccess) {
    std::this_thread::sleep_for(Seconds(16 * share(random)));
    const auto end = std::chrono::steady_clock::now() + Seconds(4 * share(random));
    while (status == cudaSuccess && std::chrono::steady_clock::now() < end) {
      churn<<<2048, 256>>>(data, size);
      status = cudaGetLastError();
      if (status == cudaSuccess) status = cudaDeviceSynchronize();
    }
  }
  std::fprintf(stderr, "neighbour: %s\n", cudaGetErrorString(status));
  return 1;
}
