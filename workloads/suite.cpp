// The fixed suite for kernels/. Its arguments are shell patterns that pick cases.
#include "culprit_timing.hpp"
#include "kernels.hpp"

namespace {

using culprit::timing::Options;
using culprit::timing::Suite;

struct Sizes {
  int batch, side;
  int copy_log2;
  int weights;
  int tokens;
};

// A bisection runs the suite hundreds of times, so a case takes only the samples that it needs. A set number
// of them also makes two revisions' traces easy to compare.
Options samples(int count) {
  Options options;
  options.precision = 0;
  options.max_samples = count;
  return options;
}

// Enough where processes differ by more than samples do.
constexpr int few = 25;

#ifdef __CUDACC__
// The copy is many times the L2 cache. A kernel of the chain outlasts its launch, which keeps the host's
// noise out of that case.
constexpr Sizes sizes{512, 64, 27, 5 << 19, 4096};

// Two blocks for each multiprocessor: one wave of work on any card.
int count_heads() {
  int multiprocessors = 0;
  culprit::timing::check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0),
                         "find the GPU");
  return std::max(1, multiprocessors / 16);
}

template <typename Work>
void time_kernel(Suite& suite, const char* name, int count, Work work) {
  suite.device(name, work, samples(count));
}
#else
// Inputs that fit a core's own caches, and samples far shorter than a time slice, stay steady under load.
constexpr Sizes sizes{2, 32, 12, 1024, 48};

int count_heads() { return 1; }

template <typename Work>
void time_kernel(Suite& suite, const char* name, int, Work work) {
  suite.host(name, work, samples(few));
}
#endif

// An array of numbers between -1 and 1: zeros would run faster than real data does.
struct Input : kernels::Array {
  explicit Input(std::size_t size) : Array(size) {
    std::vector<float> block(std::min<std::size_t>(size, 1 << 16));
    static unsigned state = 1;
    for (float& value : block) {
      state = state * 1664525 + 1013904223;
      value = static_cast<float>(state >> 8) / (1 << 23) - 1;
    }
    kernels::upload(data(), block.data(), block.size());
    for (std::size_t filled = block.size(); filled < size; filled *= 2) {
      kernels::copy(data() + filled, data(), {1, {std::min(filled, size - filled)}});
    }
  }
};

void time_matmul(Suite& suite, const char* name, bool transpose_a, bool transpose_b) {
  if (!suite.wants(name)) return;
  const kernels::Product product{sizes.batch, sizes.side, sizes.side, sizes.side, transpose_a, transpose_b};
  const std::size_t length = sizes.batch * sizes.side * sizes.side;
  const Input a(length), b(length);
  const kernels::Array c(length);
  time_kernel(suite, name, few, [&] { kernels::batched_matmul(c.data(), a.data(), b.data(), product); });
}

void time_copy(Suite& suite, const char* name) {
  if (!suite.wants(name)) return;
  kernels::Shape shape{28};
  for (int axis = 0; axis < shape.rank; ++axis) shape.dimensions[axis] = axis < sizes.copy_log2 ? 2 : 1;
  const Input from(shape.length());
  const kernels::Array to(shape.length());
  time_kernel(suite, name, 300, [&] { kernels::copy(to.data(), from.data(), shape); });
}

void time_downloads(Suite& suite, const char* name) {
  if (!suite.wants(name)) return;
  constexpr std::size_t count = 100, length = 32;
  const Input from(count * length);
  alignas(4096) static float host[count * length];
  const auto download_all = [&] {
    for (std::size_t i = 0; i < count; ++i) {
      kernels::download(host + i * length, from.data() + i * length, length);
    }
  };
  suite.host(name, download_all, samples(few));
}

void time_chain(Suite& suite, const char* name) {
  if (!suite.wants(name)) return;
  const Input target(sizes.weights);
  const kernels::Array weights(target.length()), scratch(2 * target.length());
  const auto descend = [&] {
    kernels::descend(weights.data(), scratch.data(), target.data(), sizes.weights, {20});
    kernels::synchronize();
  };
  suite.host(name, descend, samples(few));
}

void time_attention(Suite& suite, const char* name) {
  if (!suite.wants(name)) return;
  const int heads = count_heads();
  const std::size_t length = heads * sizes.tokens * kernels::head_width;
  const Input queries(length), keys(length), values(length);
  const kernels::Array out(length);
  time_kernel(suite, name, 50, [&] {
    kernels::attention(out.data(), queries.data(), keys.data(), values.data(), heads, sizes.tokens);
  });
}

}  // namespace

int main(int argc, char** argv) {
  return culprit::timing::run(argc, argv, [](Suite& suite) {
    time_matmul(suite, "matmul/nn", false, false);
    time_matmul(suite, "matmul/nt", false, true);
    time_matmul(suite, "matmul/tn", true, false);
    time_copy(suite, "copy");
    time_downloads(suite, "download");
    time_chain(suite, "chain");
    time_attention(suite, "attention");
  });
}
