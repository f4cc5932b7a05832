// Times the library's copy beside cudaMemcpy, on the same 256 MiB.
#include <vector>

#include "culprit_timing.hpp"
#include "kernels.hpp"

int main(int argc, char** argv) {
  return culprit::timing::run(argc, argv, [](culprit::timing::Suite& suite) {
    std::vector<float> host(std::size_t{1} << 26);
    for (std::size_t i = 0; i < host.size(); ++i) host[i] = static_cast<float>(i * 2654435761U % 1000003);
    const kernels::Array from(host.size()), to(host.size());
    kernels::upload(from.data(), host.data(), host.size());

    suite.device("copy", [&] { kernels::copy(to.data(), from.data(), {1, {host.size()}}); });
    suite.device("cudaMemcpy", [&] {
      const std::size_t bytes = host.size() * sizeof(float);
      culprit::timing::check(cudaMemcpyAsync(to.data(), from.data(), bytes, cudaMemcpyDeviceToDevice),
                             "copy");
    });
  });
}
