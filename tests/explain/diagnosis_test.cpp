#include "explain/diagnosis.hpp"

#include <gmock/gmock.h>

#include "support/fake_program.hpp"

namespace culprit::explain {

void PrintTo(const Cause& cause, std::ostream* out) { *out << cause.share << ": " << cause.sentence; }

namespace {

using namespace gpu;

using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using Body = FakeProgram::Body;

auto cause(Reason reason, const std::string& words, double share = 1) {
  return AllOf(Field(&Cause::reason, reason), Field(&Cause::sentence, HasSubstr(words)),
               Field(&Cause::share, DoubleNear(share, 0.1)));
}

Body launches(const FakeKernel& kernel, int count = 1) {
  return [=](FakeProgram& program) {
    for (int launch = 0; launch < count; ++launch) program.launch(kernel);
  };
}

FakeKernel kernel_with(double microseconds, const std::function<void(Shape&)>& change,
                       const std::string& name = "scale") {
  FakeKernel kernel{name, microseconds};
  change(kernel.shape);
  return kernel;
}

// The slower revision gets fewer repetitions, as from a harness with a time limit.
std::vector<Cause> diagnose_kernels(const FakeKernel& before, const FakeKernel& after) {
  return diagnose(FakeProgram().event_case(200, launches(before)).trace(),
                  FakeProgram().event_case(70, launches(after)).trace(),
                  {after.microseconds / before.microseconds, before.microseconds * 1e-6});
}

std::vector<Cause> diagnose_host(const Body& before, const Body& after, const Slowdown& slowdown) {
  return diagnose(FakeProgram().host_case(60, before).trace(), FakeProgram().host_case(25, after).trace(),
                  slowdown);
}

TEST(Diagnosis, AKernelCanSlowDownWithItsRegistersUnchanged) {
  EXPECT_THAT(diagnose_kernels({}, {"scale", 300}),
              ElementsAre(cause(Reason::slower_kernel, "Kernel scale takes 3.0 times as long.")));
}

TEST(Diagnosis, ANewLaunchShapeIsNamed) {
  EXPECT_THAT(diagnose_kernels({}, kernel_with(130, [](Shape& shape) { shape.grid[0] = 64; })),
              ElementsAre(cause(Reason::slower_kernel, "64 blocks of 256 threads in place of 512 blocks")));
}

TEST(Diagnosis, SpillsAreFoundAcrossARenameAndATemplateChange) {
  const auto spill = [](Shape& shape) { shape.local_bytes = 112; };
  EXPECT_THAT(
      diagnose_kernels({}, kernel_with(110, spill, "stretch")),
      ElementsAre(cause(Reason::spills, "stretch (formerly scale) spills to local memory: 112 bytes")));
  EXPECT_THAT(diagnose_kernels({"_Z6reduceILi32EEvPf"}, kernel_with(110, spill, "_Z6reduceILi64EEvPf")),
              ElementsAre(cause(Reason::spills, "reduce<64> (formerly reduce<32>)")));
}

TEST(Diagnosis, LowerOccupancyExplainsOnlyASlowdownOfItsSize) {
  const auto halve = [](Shape& shape) { shape.occupancy = 0.5; };
  EXPECT_THAT(diagnose_kernels({}, kernel_with(150, halve)),
              ElementsAre(cause(Reason::lower_occupancy, "50%, down from 100%")));
  EXPECT_THAT(diagnose_kernels({}, kernel_with(2000, halve)),
              ElementsAre(cause(Reason::slower_kernel, "20.0 times")));
}

TEST(Diagnosis, AnotherKernelIsChosen) {
  EXPECT_THAT(
      diagnose_kernels({"gemm_tensor"}, kernel_with(
                                            400, [](Shape& shape) { shape.block[0] = 64; }, "gemm_plain")),
      ElementsAre(cause(Reason::other_kernel, "gemm_plain takes 4.0 times as long as gemm_tensor")));
}

TEST(Diagnosis, AGateThatSpinsLongerIsNotBlamedForALaunchPerSlice) {
  const auto slice = kernel_with(4, [](Shape& shape) { shape.grid[0] = 1; });
  EXPECT_THAT(diagnose(FakeProgram().event_case(100, launches({})).trace(),
                       FakeProgram().event_case(5, launches(slice, 512), 1600).trace(), {20.5, 100e-6}),
              ElementsAre(cause(Reason::more_launches, "launched 512 times where it was launched once")));
}

TEST(Diagnosis, AWaitAfterEachLaunchIsNotTakenForFewerLaunches) {
  const FakeKernel small{"step", 4};
  const Body waiting = [&](FakeProgram& program) {
    for (int launch = 0; launch < 39; ++launch) {
      program.launch(small);
      program.wait();
    }
    program.launch(small);
  };
  EXPECT_THAT(
      diagnose_host(launches(small, 40), waiting, {2.6, 167e-6}),
      ElementsAre(cause(Reason::more_waiting, "40 times where it waited once (cuStreamSynchronize)")));
}

TEST(Diagnosis, TwoCopiesInARowAreOneRepetition) {
  const auto chain = [](bool waiting) -> Body {
    return [=](FakeProgram& program) {
      program.download(8);
      program.download(8);
      for (int launch = 0; launch < 100; ++launch) {
        program.launch({"step", 9});
        if (waiting) program.wait();
      }
    };
  };
  EXPECT_THAT(diagnose(FakeProgram().host_case(20, chain(false)).trace(),
                       FakeProgram().host_case(8, chain(true)).trace(), {1.77, 915e-6}),
              ElementsAre(cause(Reason::more_waiting, "101 times where it waited once")));
}

TEST(Diagnosis, ABatchThatAdaptsItsSizeHidesNoSlowerKernel) {
  EXPECT_THAT(diagnose_host(launches({}, 100), launches({"scale", 125}, 80), {1.25, 100e-6}),
              ElementsAre(cause(Reason::slower_kernel, "25.0% longer")));
}

TEST(Diagnosis, CopiesAndAllocationsShareASlowdown) {
  const Body wasteful = [](FakeProgram& program) {
    program.call("cuMemAlloc_v2", 60, {.bytes = 1 << 20});
    program.launch({});
    program.download(2'500'000);
    program.wait();
    program.call("cuMemFree_v2", 20);
  };
  const auto causes = diagnose_host(launches({}), wasteful, {2.7, 107e-6});
  EXPECT_THAT(causes, ElementsAre(cause(Reason::more_copies, "1, up from 0 (device to host)", 0.55),
                                  cause(Reason::more_allocations, "1, up from 0 (cuMemAlloc)", 0.42)));
}

TEST(Diagnosis, TimeOnTheHostLeavesTheGpuUnchanged) {
  const Body pondering = [](FakeProgram& program) {
    program.compute(50);
    program.launch({});
  };
  EXPECT_THAT(diagnose_host(launches({}), pondering, {1.47, 107e-6}),
              ElementsAre(cause(Reason::host_time, "outside the driver")));
}

TEST(Diagnosis, WorkThatMovedToTheHostIsNotCalledUnchanged) {
  const Body both = [](FakeProgram& program) {
    program.launch({});
    program.launch({"sort", 100});
  };
  const Body sorting_itself = [](FakeProgram& program) {
    program.compute(400);
    program.launch({});
  };
  EXPECT_THAT(diagnose_host(both, sorting_itself, {2.45, 207e-6}),
              ElementsAre(cause(Reason::host_time, "The GPU does less than it did")));
}

TEST(Diagnosis, SmallBatchesInAFrameworkAreMoreLaunches) {
  const auto layers = [](int batches, const FakeKernel& product, const FakeKernel& activation) -> Body {
    return [=](FakeProgram& program) {
      for (int step = 0; step < 8 * batches; ++step) {
        program.compute(12);
        program.launch(product);
        program.launch(activation);
        if (batches > 1 && (step + 1) % batches == 0)
          program.launch({"concatenate", 15, {{264, 64, 1}, {512, 1, 1}}});
      }
    };
  };
  const auto whole =
      layers(1, {"gemm_256x128", 45, {{132, 1, 1}, {384, 1, 1}}}, {"relu", 10, {{8192, 1, 1}, {128, 1, 1}}});
  const auto split =
      layers(64, {"gemm_64x8", 5, {{32, 4, 1}, {384, 1, 1}}}, {"relu", 1.5, {{128, 1, 1}, {128, 1, 1}}});
  // Tracing makes the host's part longer than it was in the timed runs.
  EXPECT_THAT(diagnose_host(whole, split, {14, 460e-6, 460e-6, 9300e-6}),
              ElementsAre(cause(Reason::more_launches, "520 times")));
}

TEST(Diagnosis, ARateIsExplainedInProportion) {
  EXPECT_THAT(diagnose_host(launches({}), launches({}, 2), {1.93}),
              ElementsAre(cause(Reason::more_launches, "2 times")));
}

TEST(Diagnosis, EachCaseOfOneProcessGetsItsOwnCause) {
  // The first two launch one kernel in one shape.
  const Trace before = FakeProgram()
                           .event_case(90, launches({}))
                           .event_case(70, launches({}))
                           .event_case(50, launches({"attend", 600}))
                           .trace();
  const auto spilling = kernel_with(
      660, [](Shape& shape) { shape.local_bytes = 64; }, "attend");
  const Trace after = FakeProgram()
                          .event_case(95, launches({}))
                          .event_case(30, launches({"scale", 200}))
                          .event_case(40, launches(spilling))
                          .trace();
  EXPECT_THAT(diagnose(before, after, {2, 100e-6}),
              ElementsAre(cause(Reason::slower_kernel, "scale takes 2.0 times")));
  EXPECT_THAT(diagnose(before, after, {1.1, 600e-6}), ElementsAre(cause(Reason::spills, "attend")));
}

TEST(Diagnosis, AProgramWithoutALoopIsComparedWhole) {
  FakeProgram before;
  FakeProgram after;
  before.host_case(1, launches({"solve", 1e6}));
  after.host_case(1, launches({"solve", 1.5e6}));
  EXPECT_THAT(diagnose(before.trace(), after.trace(), {1.25, 2}),
              ElementsAre(cause(Reason::slower_kernel, "solve takes 50.0% longer")));
}

TEST(Diagnosis, OtherRepetitionCountsAndARenameExplainNothing) {
  EXPECT_THAT(diagnose(FakeProgram().event_case(20, launches({})).trace(),
                       FakeProgram().event_case(90, launches({"stretch", 100.2})).trace(), {1.3, 100e-6}),
              IsEmpty());
  EXPECT_THAT(diagnose({}, {}, {2, 1}), IsEmpty());
}

}  // namespace
}  // namespace culprit::explain
