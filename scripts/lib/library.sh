# shellcheck shell=bash
# shellcheck disable=SC2034 # The scripts that source this file read $good and $planted.
# Makes up a library whose build is like a real one's: a static library of many operations, a test program for each, a
# benchmark, and shared headers that a third of the commits touch. The benchmark spends its time in operation 3.

library_op_c() {
  cat <<EOF
#include "lib/common.h"

float op_$1(const float* in, int count) {
  float sum = 0;
  for (int i = 0; i < count; ++i) {
    float x = scaled(in[i]) * 1.${tuning[$1]}f;
    $2
    sum += x;
  }
  return sum;
}

int op_$1_revision(void) { return ${edits[$1]}; }
EOF
}

library_op_cu() {
  cat <<EOF
#include <cub/block/block_reduce.cuh>

#include "lib/common.h"

template <int Threads>
__global__ void op_$1_kernel(const float* in, float* out, int count) {
  __shared__ typename cub::BlockReduce<float, Threads>::TempStorage storage;
  float sum = 0;
  for (int i = blockIdx.x * Threads + threadIdx.x; i < count; i += gridDim.x * Threads) {
    float x = in[i];
    for (int step = 0; step < 24; ++step) x = scaled(x) * 1.${tuning[$1]}f;
    $2
    sum += x;
  }
  sum = cub::BlockReduce<float, Threads>(storage).Sum(sum);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

void op_$1(const float* in, float* out, int count) {
  if (count < 4096) return op_$1_kernel<64><<<1, 64>>>(in, out, count);
  op_$1_kernel<256><<<$blocks, 256>>>(in, out, count);
}

int op_$1_revision() { return ${edits[$1]}; }
EOF
}

library_bench_c() {
  cat <<EOF
#include <stdio.h>
#include <time.h>

float op_3(const float* in, int count);
static float in[1 << 16];

int main(void) {
  volatile float sink = 0;
  const clock_t start = clock();
  for (int i = 0; i < 4000; ++i) sink += op_3(in, $size << 14);
  printf("op_3 %f ms\n", 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC);
}
EOF
}

library_bench_cu() {
  cat <<EOF
#include <cstdio>

void op_3(const float* in, float* out, int count);

int main() {
  float *in, *out, ms;
  cudaEvent_t start, stop;
  if (cudaMalloc(&in, 1 << 28) != cudaSuccess) return 1;
  cudaMalloc(&out, 1 << 16);
  cudaMemset(in, 1, 1 << 28);
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  for (int i = 0; i < 50; ++i) {
    cudaEventRecord(start);
    op_3(in, out, $size << 24);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&ms, start, stop);
    if (i >= 10) std::printf("op_3 %f ms\n", ms);
  }
}
EOF
}

library_test_c() { printf 'float op_%d(const float*, int);\nint main(void) { return op_%d(0, 0) != 0; }\n' "$1" "$1"; }

library_test_cu() {
  cat <<EOF
#include <thrust/device_vector.h>

#include "lib/common.h"

void op_$1(const float* in, float* out, int count);

int main() {
  thrust::device_vector<float> in(64), out(1);
  op_$1(in.data().get(), out.data().get(), 64);
  return out[0] < 0;
}
EOF
}

library_cmake() {
  cat <<EOF
cmake_minimum_required(VERSION 3.18)
set(CMAKE_CUDA_ARCHITECTURES 90)
project(Library LANGUAGES $([[ $language == cu ]] && echo CUDA || echo C))
add_compile_options($flags)
include_directories(include)
file(GLOB sources src/*)
add_library(ops STATIC \${sources})
link_libraries(ops m)
add_executable(bench bench.$language)
file(GLOB tests tests/*)
foreach(test \${tests})
  get_filename_component(name \${test} NAME_WE)
  add_executable(\${name} \${test})
endforeach()
set(LIBRARY_RELEASE $release)
EOF
}

library_write_op() {
  local extra=
  if (($1 == 3)); then extra=$slow_line; fi
  "library_op_$language" "$1" "$extra" >"src/op_$1.$language"
}

# make_library FOLDER c|cu FILES COMMITS HARMLESS code|launch|flag|size
# HARMLESS commits change the machine code of operation 3 at no cost. The last word says what the slow commit changes:
# that code, its launch shape, a compiler flag, or the size that the benchmark passes. Sets $good and $planted.
make_library() {
  local folder=$1 language=$2 files=$3 commits=$4 harmless=$5 plant=$6
  local tuning=() edits=() slow_line='' blocks=2048 size=1 flags=-O3 release=0 i commit subject
  local slow_at=$((commits * 5 / 8 + 1))
  rm -rf "$folder"
  mkdir -p "$folder"/{include/lib,src,tests}
  pushd "$folder" >/dev/null || return
  git init -q -b main
  RANDOM=1
  printf '#include "lib/options.h"\n%s static inline float scaled(float x) { return x * 0.5f + 1; }\n' \
    "$([[ $language == cu ]] && echo __device__)" >include/lib/common.h
  echo /build >.gitignore
  : >include/lib/options.h
  for ((i = 0; i < files; ++i)); do
    tuning[i]=1 edits[i]=0
    library_write_op "$i"
    "library_test_$language" "$i" >"tests/test_$i.$language"
  done
  for ((commit = 0; commit <= commits; ++commit)); do
    i=$((RANDOM % files))
    if ((commit == slow_at)); then
      subject="Tidy the $plant of operation 3" i=3
      case $plant in
        code) slow_line='x = (float)((double)x / (3.0 + x) / (2.0 + x) / (5.0 + x) / (7.0 + x));' ;;
        launch) blocks=100 ;;
        flag) flags=$([[ $language == cu ]] && echo -G || echo -O0) ;;
        size) size=2 ;;
      esac
    elif ((commit > 0 && commit < commits && commit % (commits / (harmless + 1) + 1) == 0)); then
      subject="Tune operation 3" i=3
      tuning[3]=$((tuning[3] + 1))
    elif ((RANDOM % 3 == 0)); then
      subject="Add option $commit"
      echo "enum { option_$commit = $commit };" >>include/lib/options.h
    elif ((RANDOM % 20 == 0)); then
      subject="Release $((++release))"
    else
      subject="Work on operation $i"
      edits[i]=$commit
      ((i == 3)) || tuning[i]=$((tuning[i] + 1))
    fi
    library_write_op "$i"
    "library_bench_$language" >"bench.$language"
    library_cmake >CMakeLists.txt
    git add -A
    git -c user.name=Test -c user.email=test@example.invalid commit -q --allow-empty -m "$subject"
  done
  good=$(git rev-parse "main~$commits") planted=$(git rev-parse "main~$((commits - slow_at))")
  popd >/dev/null || return
}
