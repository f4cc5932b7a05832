#include <cmath>

#include "launch.cuh"

namespace kernels {
namespace {

constexpr int threads = 128;
constexpr int tile = 64;  // Keys in shared memory at a time.
constexpr int group = 8;  // Keys scored between two rescalings of the sum.
constexpr int quads = head_width / 4;

using Row = float4[quads];

__device__ float add_dot(float sum, float4 a, float4 b) {
  return fmaf(a.w, b.w, fmaf(a.z, b.z, fmaf(a.y, b.y, fmaf(a.x, b.x, sum))));
}

__device__ float4 add_weighted(float4 sum, float4 a, float weight) {
  return {fmaf(weight, a.x, sum.x), fmaf(weight, a.y, sum.y), fmaf(weight, a.z, sum.z),
          fmaf(weight, a.w, sum.w)};
}

__device__ float dot(const Row& a, const Row& b) {
  float sum = 0;
#pragma unroll
  for (int i = 0; i < quads; ++i) sum = add_dot(sum, a[i], b[i]);
  return sum;
}

__device__ void scale(Row& row, float factor) {
#pragma unroll
  for (float4& quad : row) quad = {quad.x * factor, quad.y * factor, quad.z * factor, quad.w * factor};
}

__device__ void add(Row& sum, const Row& row, float weight) {
#pragma unroll
  for (int i = 0; i < quads; ++i) sum[i] = add_weighted(sum[i], row[i], weight);
}

__device__ void load_tile(Row* to, const Row* from, int count) {
  for (int i = threadIdx.x; i < tile * quads; i += threads) {
    to[i / quads][i % quads] = i / quads < count ? from[i / quads][i % quads] : float4{};
  }
}

// A thread keeps one query and its weighted sum in registers, and takes the softmax in a single pass.
__global__ void __launch_bounds__(threads)
    attend(Row* out, const Row* queries, const Row* keys, const Row* values, int tokens) {
  __shared__ Row key_tile[tile], value_tile[tile];
  const std::size_t head = std::size_t{blockIdx.x} * tokens;
  const int token = blockIdx.y * threads + threadIdx.x;

  Row query, sum = {};
#pragma unroll
  for (int i = 0; i < quads; ++i) query[i] = queries[head + min(token, tokens - 1)][i];
  scale(query, rsqrtf(head_width));
  float peak = -INFINITY, total = 0;

  for (int start = 0; start < tokens; start += tile) {
    const int count = min(tile, tokens - start);
    __syncthreads();
    load_tile(key_tile, keys + head + start, count);
    load_tile(value_tile, values + head + start, count);
    __syncthreads();

#pragma unroll 1
    for (int first = 0; first < count; first += group) {
      float scores[group], new_peak = peak;
#pragma unroll
      for (int j = 0; j < group; ++j) {
        const float score = dot(query, key_tile[first + j]);
        scores[j] = first + j < count ? score : -INFINITY;
        new_peak = fmaxf(new_peak, scores[j]);
      }
      const float shrink = __expf(peak - new_peak);
      peak = new_peak;
      total *= shrink;
      scale(sum, shrink);
#pragma unroll
      for (int j = 0; j < group; ++j) {
        const float weight = __expf(scores[j] - peak);
        total += weight;
        add(sum, value_tile[first + j], weight);
      }
    }
  }

  if (token >= tokens) return;
  scale(sum, 1 / total);
#pragma unroll
  for (int i = 0; i < quads; ++i) out[head + token][i] = sum[i];
}

const Row* rows_of(const float* array) { return reinterpret_cast<const Row*>(array); }

}  // namespace

void attention(float* out, const float* queries, const float* keys, const float* values, int heads,
               int tokens) {
  validate_attention(heads, tokens);
  const dim3 grid(heads, blocks_for(tokens, threads));
  attend<<<grid, threads>>>(reinterpret_cast<Row*>(out), rows_of(queries), rows_of(keys), rows_of(values),
                            tokens);
  check_launch("attention");
}

}  // namespace kernels
