// The five slowdowns that GPU maintainers report most, and a partial fix for one of them.
#include "demo/changes.hpp"

namespace culprit::demo {
namespace {

Plant launch_per_slice() {
  constexpr std::string_view by_slices =
      R"(  if (!product.transpose_a || product.transpose_b) return launch(c, a, b, product);
  Product one = product;
  one.batch = 1;
  for (std::size_t slice = 0; slice < product.batch; ++slice) {
    launch(c + slice * one.rows * one.columns, a + slice * one.rows * one.depth,
           b + slice * one.depth * one.columns, one);
  }
)";
  return {.kind = "matmul",
          .position = 11,
          .case_name = "matmul/tn",
          .cuda = {"one transposed shape falls back to a launch per slice",
                   {"Send a transposed A through the single-matrix path",
                    {{"kernels/cuda/matmul.cu", "  launch(c, a, b, product);\n", by_slices}}}},
          .host = {"one transposed shape falls back to the general routine",
                   {"Send a transposed A through the general routine",
                    {{"kernels/host/matmul.cpp", "product.transpose_b ? multiply_by_dots",
                      "product.transpose_a || product.transpose_b ? multiply_by_dots"}}}}};
}

Plant length_in_each_thread() {
  constexpr std::string_view cuda = "kernels/cuda/copy.cu";
  constexpr std::string_view host = "kernels/host/copy.cpp";
  return {.kind = "copy",
          .position = 23,
          .case_name = "copy",
          .cuda = {"each thread recomputes the length from the dimensions",
                   {"Pass the shape to the copy kernel",
                    {{cuda, "std::size_t length) {\n",
                      "Shape shape) {\n  const std::size_t length = shape.length();\n"},
                     {cuda, "(to, from, length)", "(to, from, shape)"}}}},
          .host = {"each chunk recomputes the length from the dimensions",
                   {"Ask the shape for the copy's length",
                    {{host, "  const std::size_t length = shape.length();\n", ""},
                     {host, " length; ", " shape.length(); "}}}}};
}

constexpr std::string_view cuda_descent_file = "kernels/cuda/descent.cu";
constexpr std::string_view cuda_launch = "  check_launch(\"descend\");\n";
constexpr std::string_view cuda_launch_and_wait = "  check_launch(\"descend\");\n  synchronize();\n";
constexpr std::string_view host_descent_file = "kernels/host/descent.cpp";
constexpr std::string_view host_pass = "formula(result[i], i);\n";
constexpr std::string_view host_pass_and_check = "formula(result[i], i);\n  check_finite(result, length);\n";

Plant wait_after_each_kernel() {
  constexpr std::string_view check_finite = R"(namespace {

[[gnu::noinline]] void check_finite(const float* values, int length) {
  for (int i = 0; i < length; ++i) {
    if (!__builtin_isfinite(values[i])) fail("descend", "the descent diverged");
  }
}
)";
  return {.kind = "chain",
          .position = 32,
          .case_name = "chain",
          .cuda = {"a synchronisation after each small kernel",
                   {"Report a fault in the descent at the kernel that made it",
                    {{cuda_descent_file, cuda_launch, cuda_launch_and_wait}}}},
          .host = {"a check of the result after each small kernel",
                   {"Report a divergence at the pass that made it",
                    {{host_descent_file, "namespace {\n", check_finite},
                     {host_descent_file, host_pass, host_pass_and_check}}}}};
}

Plant wait_less_often() {
  return {
      .kind = "chain",
      .position = 57,
      .case_name = "chain",
      .is_fix = true,
      .cuda = {"wins most of it back, with one synchronisation in ten",
               {"Look for faults in the descent on every second step",
                {{cuda_descent_file, cuda_launch_and_wait, cuda_launch},
                 {cuda_descent_file, "descent.rate);\n",
                  "descent.rate);\n    if (step % 2 == 1) synchronize();\n"}}}},
      .host = {
          "wins most of it back, with one check in ten",
          {"Look for a divergence on every second step",
           {{host_descent_file, host_pass_and_check, host_pass},
            {host_descent_file, "descent.rate * velocity[i]; });\n",
             "descent.rate * velocity[i]; });\n    if (step % 2 == 1) check_finite(weights, length);\n"}}}}};
}

Plant spilled_registers() {
  return {.kind = "attention",
          .position = 41,
          .case_name = "attention",
          .cuda = {"a launch bound makes registers spill",
                   squashed_with_tidying({"Tune attention, and tidy up",
                                          {{"kernels/cuda/attention.cu", "group = 8;", "group = 32;"},
                                           {"kernels/cuda/attention.cu", "__launch_bounds__(threads)",
                                            "__launch_bounds__(threads, 4)"}}})},
          .host = {"a volatile sum leaves its register for memory",
                   squashed_with_tidying({"Round attention's scores alike everywhere, and tidy up",
                                          {{"kernels/host/attention.cpp", "  float sum = 0;\n",
                                            "  volatile float sum = 0;  // No excess precision.\n"}}})}};
}

constexpr std::string_view transfer_thread = R"(#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace kernels {

// Runs transfers one at a time, on a thread of its own.
class TransferThread {
 public:
  static void run(const std::function<void()>& transfer) {
    static TransferThread* const instance = new TransferThread;
    const std::lock_guard turn(instance->turn_);
    std::unique_lock lock(instance->mutex_);
    instance->transfer_ = transfer;
    instance->changed_.notify_one();
    instance->changed_.wait(lock, [] { return !instance->transfer_; });
  }

 private:
  TransferThread() { std::thread(&TransferThread::serve, this).detach(); }

  void serve() {
    for (std::unique_lock lock(mutex_);; changed_.notify_one()) {
      changed_.wait(lock, [this] { return bool(transfer_); });
      transfer_();
      transfer_ = nullptr;
    }
  }

  std::mutex turn_, mutex_;
  std::condition_variable changed_;
  std::function<void()> transfer_;
};

}  // namespace kernels
)";

Plant download_through_a_thread() {
  constexpr std::string_view effect = "each small copy allocates, and waits for a helper thread";
  constexpr std::string_view subject = "Run downloads on a transfer thread";
  constexpr std::string_view cuda = "kernels/cuda/memory.cu";
  constexpr std::string_view host = "kernels/host/memory.cpp";
  constexpr std::string_view cuda_staged = R"(  std::vector<float> staged(length);
  cudaError_t status = cudaSuccess;
  TransferThread::run(
      [&] { status = cudaMemcpy(staged.data(), from, length * sizeof(float), cudaMemcpyDeviceToHost); });
  check(status, "download");
  std::copy(staged.begin(), staged.end(), host);
)";
  constexpr std::string_view host_staged = R"(  std::vector<float> staged(length);
  TransferThread::run([&] { std::memcpy(staged.data(), from, length * sizeof(float)); });
  std::memcpy(host, staged.data(), length * sizeof(float));
)";
  const Edit add_thread{"kernels/transfer_thread.hpp", "", transfer_thread};
  return {.kind = "download",
          .position = 50,
          .case_name = "download",
          .cuda = {effect,
                   {subject,
                    {add_thread,
                     {cuda, "#include \"launch",
                      "#include <vector>\n\n#include \"../transfer_thread.hpp\"\n#include \"launch"},
                     {cuda,
                      "  check(cudaMemcpy(host, from, length * sizeof(float), cudaMemcpyDeviceToHost), "
                      "\"download\");\n",
                      cuda_staged}}}},
          .host = {effect,
                   {subject,
                    {add_thread,
                     {host, "<cstring>\n", "<cstring>\n#include <vector>\n"},
                     {host, "errors.hpp\"\n", "errors.hpp\"\n#include \"../transfer_thread.hpp\"\n"},
                     {host, "  std::memcpy(host, from, length * sizeof(float));\n", host_staged}}}}};
}

}  // namespace

const std::vector<Plant>& plants() {
  static const std::vector<Plant> all = {launch_per_slice(),          length_in_each_thread(),
                                         wait_after_each_kernel(),    spilled_registers(),
                                         download_through_a_thread(), wait_less_often()};
  return all;
}

}  // namespace culprit::demo
