// Checks each kernel against a plain reference in double precision, on sizes that leave ragged edges.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>
#include <stdexcept>
#include <vector>

#include "kernels.hpp"

namespace {

using kernels::head_width;
using Reference = std::vector<double>;

// An array on the device, and what it held at the start.
struct Input {
  explicit Input(std::size_t length, float size = 1) : host(length), device(length) {
    static std::mt19937 random(1);
    for (float& value : host) value = std::uniform_real_distribution<float>(-size, size)(random);
    kernels::upload(device.data(), host.data(), length);
  }
  float* data() const { return device.data(); }

  std::vector<float> host;
  kernels::Array device;
};

// Outputs start as random numbers too, so an element that is missed or overrun shows as an error.
bool agrees(const char* name, const Input& output, Reference expected, double tolerance) {
  std::vector<float> actual(output.host.size());
  kernels::download(actual.data(), output.data(), actual.size());
  expected.insert(expected.end(), output.host.begin() + expected.size(), output.host.end());
  double error = 0, norm = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    error += (actual[i] - expected[i]) * (actual[i] - expected[i]);
    norm += expected[i] * expected[i];
  }
  const double relative = std::sqrt(error / norm);
  const bool good = relative <= tolerance;
  std::printf("%-16s relative error %.1e  %s\n", name, relative, good ? "ok" : "WRONG");
  return good;
}

constexpr std::size_t margin = 64;
constexpr double rounding = 1e-5;

bool check_copy(const char* name, const kernels::Shape& shape, std::size_t length, std::size_t offset) {
  const Input from(length + offset + margin), to(length + margin);
  kernels::copy(to.data(), from.data() + offset, shape);
  const auto first = from.host.begin() + offset;
  return agrees(name, to, Reference(first, first + length), 0);
}

bool check_matmul(const char* name, bool transpose_a, bool transpose_b) {
  constexpr int batch = 5, rows = 37, columns = 70, depth = 45;
  const Input a(batch * rows * depth), b(batch * depth * columns), c(batch * rows * columns + margin);
  kernels::batched_matmul(c.data(), a.data(), b.data(),
                          {batch, rows, columns, depth, transpose_a, transpose_b});
  Reference expected(batch * rows * columns);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const std::size_t slice = i / (rows * columns), row = i / columns % rows, column = i % columns;
    for (std::size_t k = 0; k < depth; ++k) {
      const double left = a.host[slice * rows * depth + (transpose_a ? k * rows + row : row * depth + k)];
      expected[i] +=
          left * b.host[slice * depth * columns + (transpose_b ? column * depth + k : k * columns + column)];
    }
  }
  return agrees(name, c, expected, rounding);
}

bool check_descent() {
  constexpr int length = 1001;
  const kernels::Descent descent{25};
  const Input target(length), weights(length + margin), scratch(2 * length);
  kernels::descend(weights.data(), scratch.data(), target.data(), length, descent);
  Reference expected(length);
  for (int i = 0; i < length; ++i) {
    double velocity = 0;
    for (int step = 0; step < descent.steps; ++step) {
      const double gradient = expected[i] - target.host[i] + descent.decay * expected[i];
      velocity = descent.momentum * velocity + std::clamp<double>(gradient, -descent.limit, descent.limit);
      expected[i] -= descent.rate * velocity;
    }
  }
  return agrees("descend", weights, expected, rounding);
}

bool check_attention(const char* name, std::size_t tokens) {
  constexpr int heads = 3;
  const std::size_t length = heads * tokens * head_width;
  const Input queries(length, 3), keys(length, 3), values(length), out(length + margin);
  kernels::attention(out.data(), queries.data(), keys.data(), values.data(), heads, static_cast<int>(tokens));
  Reference expected(length);
  for (std::size_t row = 0; row < heads * tokens; ++row) {
    const std::size_t first = row - row % tokens;
    double total = 0;
    for (std::size_t key = first; key < first + tokens; ++key) {
      double score = 0;
      for (int i = 0; i < head_width; ++i) {
        score += double{queries.host[row * head_width + i]} * keys.host[key * head_width + i];
      }
      const double weight = std::exp(score / std::sqrt(head_width));
      total += weight;
      for (int i = 0; i < head_width; ++i)
        expected[row * head_width + i] += weight * values.host[key * head_width + i];
    }
    for (int i = 0; i < head_width; ++i) expected[row * head_width + i] /= total;
  }
  return agrees(name, out, expected, rounding);
}

}  // namespace

int main() try {
  const bool results[] = {
      check_copy("copy", {3, {7, 11, 13}}, 1001, 0),
      check_copy("copy unaligned", {3, {7, 11, 13}}, 1001, 1),
      check_copy("copy empty", {2, {5, 0}}, 0, 0),
      check_matmul("matmul nn", false, false),
      check_matmul("matmul nt", false, true),
      check_matmul("matmul tn", true, false),
      check_matmul("matmul tt", true, true),
      check_descent(),
      check_attention("attention", 203),
      check_attention("attention of one", 1),
  };
  return std::count(std::begin(results), std::end(results), false) == 0 ? 0 : 1;
} catch (const std::runtime_error& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 2;
}
