#include "launch.cuh"

namespace kernels {

Array::Array(std::size_t length) : length_(length) {
  check(cudaMalloc(&data_, length * sizeof(float)), "allocate");
}

// A destructor cannot report a failure. The runtime keeps it for the next check_launch().
Array::~Array() { cudaFree(data_); }

void upload(float* to, const float* host, std::size_t length) {
  check(cudaMemcpy(to, host, length * sizeof(float), cudaMemcpyHostToDevice), "upload");
}

void download(float* host, const float* from, std::size_t length) {
  check(cudaMemcpy(host, from, length * sizeof(float), cudaMemcpyDeviceToHost), "download");
}

void synchronize() { check(cudaStreamSynchronize(nullptr), "synchronize"); }

}  // namespace kernels
