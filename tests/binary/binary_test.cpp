// Machine code from the real compilers.
#include <random>

#include <gmock/gmock.h>

#include "base/files.hpp"
#include "binary/images.hpp"
#include "binary/kernel_table.hpp"
#include "binary/line_table.hpp"
#include "binary/names.hpp"
#include "support/shell.hpp"
#include "support/temp_folder.hpp"

namespace culprit::binary {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::Key;

TEST(Names, TheyAreTheSameInEveryBuild) {
  const auto name =
      demangle("_ZN7kernels39_GLOBAL__N__1717007d_7_copy_cu_6e2ac99b11copy_chunksI6float4EEvPfPKfm");
  EXPECT_EQ(short_name(name), "copy_chunks<float4>");
  EXPECT_EQ(family_of(short_name(name)), "copy_chunks");
  EXPECT_EQ(demangle("triton_poi_fused_add_0"), "triton_poi_fused_add_0");
  EXPECT_EQ(demangle("_Zbroken"), "_Zbroken");
  EXPECT_EQ(demangle("_Z3sumPfi.constprop.0"), "sum(float*, int)");
  EXPECT_EQ(demangle("__nv_static_25__c2de202b_4_a_cu_2f1254c8__Z4statPfi"), "stat(float*, int)");
  EXPECT_EQ(versionless("void cub::CUB_200700_SM_900::Reduce<cuda::std::__4::plus<int> >(int*)"),
            "void cub::Reduce<cuda::std::plus<int> >(int*)");
}

class Compiled : public testing::Test {
 protected:
  void shell(const std::string& script) const { test::shell(folder.path(), script); }
  [[nodiscard]] bool has_nvcc() const { return test::try_shell(folder.path(), "command -v nvcc").code == 0; }
  [[nodiscard]] std::vector<Kernel> kernels_of(const std::string& file) const {
    return tabulate(kernels_in({folder / file}).functions, {});
  }
  [[nodiscard]] std::vector<std::string> statuses(const std::string& before, const std::string& after) const {
    std::vector<std::string> all;
    for (const auto& change : compare(kernels_of(before), kernels_of(after)))
      all.push_back(short_name(change.name) + " " + std::string(name_of(change.status)));
    return all;
  }

  test::TempFolder folder;
};

constexpr auto two_kernels = R"(#include <cassert>
#include "twice.cuh"
namespace lib { inline namespace VERSION {
__device__ __noinline__ float helper(float x) { return x * HELPER; }
namespace { __global__ void tiled(float* p) { __shared__ float s[64]; s[threadIdx.x] = p[1]; __syncthreads(); *p = twice(s[3]); } }
__global__ void stacked(float* p, int n) {
  assert(n > 3);
  float a[400];
  for (int i = 0; i < n; ++i) a[i] = p[i];
  assert(p[2] > 0);
  *p = helper(a[n / 2]);
}
void launch(float* p) { tiled<<<1, 1>>>(p); }
}}
)";

class Cuda : public Compiled {
 protected:
  void SetUp() override {
    if (!has_nvcc()) GTEST_SKIP() << "There is no nvcc.";
    write_file(folder / "twice.cuh", "__device__ inline float twice(float x) { return x * 2.5f; }\n");
    write_file(folder / "one.cu", two_kernels);
  }

  // `flags` starts with an architecture.
  [[nodiscard]] bool compiles_for(const std::string& flags) const {
    const auto architecture = flags.substr(0, flags.find(' '));
    return test::try_shell(folder.path(), "nvcc --list-gpu-code | grep -x " + architecture).code == 0;
  }
};

TEST_F(Cuda, AFingerprintIgnoresPathsLinesAndVersionsAndCoversWhatIsCalled) {
  write_file(folder / "a longer path/other.cu", std::string(300, '\n') + "// Moved.\n" + two_kernels);
  for (const std::string flags : {"-arch=sm_80", "-arch=sm_90 -rdc=true"}) {
    shell("build() { nvcc -cubin -I. " + flags + R"( "$@"; }
      build -DVERSION=v1 -DHELPER=3 one.cu -o first & build -DVERSION=v22 -DHELPER=3 'a longer path/other.cu' -o moved &
      build -DVERSION=v1 -DHELPER=4 one.cu -o edited; wait)");
    EXPECT_THAT(statuses("first", "moved"), ElementsAre("tiled same", "stacked same")) << flags;
    EXPECT_THAT(statuses("first", "edited"), ElementsAre("stacked changed", "tiled same")) << flags;
  }
}

TEST_F(Cuda, AnotherKernelsTextsMoveNoFingerprint) {
  write_file(folder / "more.cu", std::string("#include <cstdio>\n__device__ int count;\n"
                                             "__global__ void a() { printf(\"a %d\", ++count); }\n") +
                                     two_kernels + "__global__ void z() { printf(\"z\"); }\n");
  for (const std::string architecture : {"sm_80", "sm_90", "sm_120"}) {
    if (!compiles_for(architecture)) continue;
    shell("for file in one more; do nvcc -cubin -DVERSION=v1 -DHELPER=3 -arch=" + architecture +
          " $file.cu & done; wait");
    EXPECT_THAT(statuses("one.cubin", "more.cubin"),
                ElementsAre("a added", "z added", "tiled same", "stacked same"))
        << architecture;
  }
}

TEST_F(Cuda, AFingerprintCoversTheInitialValuesOfTheVariablesThatAKernelReads) {
  write_file(folder / "data.cu", R"(__constant__ float table[4] = {1, 2, 3, IN_TABLE};
    __constant__ float factor = FACTOR;
    __device__ int limit = LIMIT;
    __device__ char origin[] = ORIGIN;
    __global__ void direct(float* p) { p[threadIdx.x] *= factor; }
    __global__ void global(float* p) { p[limit] = origin[threadIdx.x]; }
    __global__ void indexed(float* p, int n) { *p *= table[n]; })");
  for (const std::string flags : {"sm_80", "sm_90 -rdc=true", "sm_120"}) {
    if (!compiles_for(flags)) continue;
    shell(
        R"(build() { nvcc -cubin data.cu -o $1 -DIN_TABLE=$2 -DFACTOR=$3 -DLIMIT=$4 -DORIGIN="\"/home/$1/a\"" -arch=)" +
        flags + "; }\n build first 4 7 9 & build table 5 7 9 & build other 4 8 10; wait");
    EXPECT_THAT(statuses("first", "table"), ElementsAre("indexed changed", "direct same", "global same"))
        << flags;
    EXPECT_THAT(statuses("first", "other"), testing::IsSupersetOf({"direct changed", "global changed"}))
        << flags;
  }
}

TEST_F(Cuda, AValueIsSeenBesideAnotherBehindAPointerAndInADebugBuild) {
  write_file(folder / "data.cu", R"(__constant__ float scale = 2, bias = 7 + NEW, spare = 1, unread = 1 + NEW;
    __constant__ int outer = NEW ? 1 : 900, inner = NEW ? 900 : 1;
    __device__ unsigned char ramp[] = {255, 224, 192, 160, 128, 96, 64, 32, 32 + NEW, 0};
    __device__ int one[] = {1, 2}, two[] = {5, 6}, three[] = {7, 8 + NEW};
    __device__ int *moved = NEW ? one : two, *fixed = three;
    __device__ int* steady = one;
    __global__ void beside(float* p) { p[threadIdx.x] = p[threadIdx.x] * scale + bias; }
    __global__ void bytes(int* p) { *p = ramp[*p]; }
    __global__ void pointee(int* p) { *p = fixed[*p]; }
    __global__ void pointer(int* p) { *p = moved[*p]; }
    __global__ void swapped(int* p) { p[outer] = inner; }
    __global__ void untouched(float* p) { *p = spare * *steady; })");
  for (const std::string flags : {"sm_80", "sm_90", "sm_90 -rdc=true", "sm_90 -G", "sm_120"}) {
    if (!compiles_for(flags)) continue;
    shell("for n in 0 1; do nvcc -cubin data.cu -o side$n -DNEW=$n -arch=" + flags + " & done; wait");
    EXPECT_THAT(
        statuses("side0", "side1"),
        ElementsAre("beside changed", "bytes changed", "pointee changed", "pointer changed",
                    "swapped changed", flags.ends_with("-G") ? "untouched changed" : "untouched same"))
        << flags;
  }
}

TEST_F(Cuda, EveryKindOfFileGivesTheFiguresThatPtxasReports) {
  shell(R"(nvcc -c -Xcompiler -fPIC -DVERSION=v1 -DHELPER=3 -gencode arch=compute_80,code=sm_80 \
      -gencode arch=compute_90,code=sm_90 -Xfatbin -compress-all -Xptxas -v one.cu 2>log
    ar rcs libone.a one.o && g++ -shared one.o -o one.so && python3 -m zipfile -c one.whl one.so)");
  const auto kernels = kernels_of("one.o");
  ASSERT_THAT(kernels, ElementsAre(Field(&Kernel::name, "lib::v1::(anonymous namespace)::tiled(float*)"),
                                   Field(&Kernel::name, "lib::v1::stacked(float*, int)")));
  const auto log = read_file(folder / "log");
  EXPECT_THAT(log, testing::HasSubstr("Used " + std::to_string(kernels[1].code.registers) + " registers"));
  EXPECT_THAT(log,
              testing::HasSubstr(" " + std::to_string(kernels[1].code.local_bytes) + " bytes stack frame"));
  EXPECT_GE(kernels[1].code.local_bytes, 1600);
  EXPECT_EQ(kernels[0].code.shared_bytes, 256);
  EXPECT_GT(kernels[1].code.instructions, 3 * kernels[0].code.instructions);
  for (const auto* file : {"libone.a", "one.so", "one.whl"})
    EXPECT_THAT(statuses("one.o", file), ElementsAre("tiled same", "stacked same")) << file;
  EXPECT_THAT(tabulate(kernels_in({folder / "one.o"}).functions, {"stack*", "lib::v1::stacked"}),
              testing::SizeIs(1));
}

TEST_F(Cuda, EachKernelHasItsOwnLinesAndNoDamageCrashesTheReader) {
  shell(R"(build() { nvcc -DVERSION=v1 -DHELPER=3 one.cu "$@"; }
    build -cubin -lineinfo -o cubin & build -fatbin -Xfatbin -compress-all -arch=sm_80 -o fatbin &
    build -fatbin -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=compute_90 -o ptx; wait)");
  const auto lines_in = [](const std::string& image, const std::string& name) {
    Lines lines;
    for (const auto& [file, numbers] : lines_of(image, name))
      lines[std::filesystem::path(file).filename()] = numbers;
    return lines;
  };
  const auto cubin = read_file(folder / "cubin");
  const std::string stacked = "lib::v1::stacked(float*, int)";
  EXPECT_THAT(lines_in(cubin, "lib::v1::(anonymous namespace)::tiled(float*)"),
              ElementsAre(Key("one.cu"), Key("twice.cuh")));
  EXPECT_THAT(lines_in(cubin, stacked), ElementsAre(testing::Pair("one.cu", testing::IsSupersetOf({4, 9}))));
  EXPECT_TRUE(kernels_in({folder / "ptx"}).has_lone_ptx);

  std::mt19937 random(1);
  for (int trial = 0; trial < 400; ++trial) {
    auto bytes = trial % 2 == 0 ? cubin : read_file(folder / "fatbin");
    for (int i = 0; i < 8; ++i)
      bytes[4 + random() % (i == 0 ? 120 : bytes.size() - 4)] = static_cast<char>(random());
    if (trial % 5 == 0) bytes.resize(random() % bytes.size());
    write_file(folder / "damaged", bytes);
    EXPECT_LE(kernels_of("damaged").size(), 40);
    EXPECT_LE(lines_in(bytes, stacked).size(), 40);
  }
}

TEST_F(Compiled, AHostFunctionsFingerprintCoversItsConstantsAndCallees) {
  write_file(folder / "sum.c", R"(__attribute__((noinline)) static float weigh(float x) { return x * WEIGHT; }
    float other(float x) { return x + OTHER; }
    float sum(const float* x) { return weigh(x[0]) + weigh(x[1]); })");
  const auto fingerprint = [&](const std::string& flags) {
    shell("cc -O2 -g1 -gdwarf-4 -ffunction-sections -c sum.c " + flags);
    return joint_fingerprint(counterparts_of("sum", functions_in(read_file(folder / "sum.o"))));
  };
  const auto first = fingerprint("-DWEIGHT=1.5f -DOTHER=7.5f");
  EXPECT_EQ(fingerprint("-DWEIGHT=1.5f -DOTHER=x*8.5f"), first);
  EXPECT_NE(fingerprint("-DWEIGHT=2.5f -DOTHER=7.5f"), first);
  EXPECT_THAT(lines_of(read_file(folder / "sum.o"), "sum"),
              ElementsAre(testing::Pair(testing::EndsWith("sum.c"), ElementsAre(3))));
}

TEST_F(Compiled, AHostFunctionsFingerprintCoversItsTablesAndVariables) {
  write_file(folder / "pick.c", R"(static const int table[] = {3, 1, 4, IN_TABLE};
    int rounds = ROUNDS, other = OTHER, pointee = POINTEE;
    struct ring { struct ring* next; int* value; } ring = {&ring, &pointee};
    int pick(int i) { return table[i] * rounds * *ring.next->value; })");
  const auto fingerprint = [&](const std::string& flags, const std::string& pointee = "4") {
    shell("cc -O2 -ffunction-sections -fdata-sections -c pick.c -DPOINTEE=" + pointee + " " + flags);
    return joint_fingerprint(functions_in(read_file(folder / "pick.o")));
  };
  const auto first = fingerprint("-DIN_TABLE=1 -DROUNDS=2 -DOTHER=3");
  EXPECT_EQ(fingerprint("-DIN_TABLE=1 -DROUNDS=2 -DOTHER=9"), first);
  EXPECT_NE(fingerprint("-DIN_TABLE=9 -DROUNDS=2 -DOTHER=3"), first);
  EXPECT_NE(fingerprint("-DIN_TABLE=1 -DROUNDS=9 -DOTHER=3"), first);
  EXPECT_NE(fingerprint("-DIN_TABLE=1 -DROUNDS=2 -DOTHER=3", "9"), first);
}

}  // namespace
}  // namespace culprit::binary
