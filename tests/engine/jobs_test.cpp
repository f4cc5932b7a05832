// Whole jobs, with their follow-up, on a fake executor and a fake clock.
#include <random>

#include "fixture.hpp"

namespace culprit {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class WholeJob : public EngineTest {
 protected:
  WholeJob() { config.isolate = config::When::never; }

  void slower_from_five(int count = 9) { change_at_five("work 100.0 us", "work 130.0 us", count); }
};

TEST_F(WholeJob, FindsTheCommitAndCountsWhatItCost) {
  slower_from_five(33);
  const auto result = bisect();
  EXPECT_THAT(blamed(result), ElementsAre(5));
  EXPECT_EQ(result.cost.builds, 7);
  EXPECT_EQ(result.cost.runs, runs);
  EXPECT_EQ(result.cost.seconds, now.count());
}

TEST_F(WholeJob, GoesOnToMeasureTheRevert) {
  add_commits(9, [](int i) {
    return i > 5 ? Files{} : Files{{"timings", i < 5 ? "work 100.0 us\n" : "work 130.0 us\n"}};
  });
  config.revert = config::When::always;
  // Later commits change the file "number" too.
  EXPECT_THAT(bisect().findings.at(0).revert.value().conflicts, ElementsAre("number"));
  commits.resize(6);
  EXPECT_NEAR(bisect().findings.at(0).revert.value().recovered.value(), 1, 1e-9);
}

TEST_F(WholeJob, ABudgetEndsItByTheClockAndItResumesWithoutRepeatingABuild) {
  slower_from_five(33);
  config.budget = Seconds(150);
  const auto cut = bisect();
  EXPECT_LE(now, Seconds(150));
  EXPECT_TRUE(cut.resume);
  EXPECT_THAT(cut.caveats, Contains(Is(Caveat::budget_spent)));

  config.budget.reset();
  const auto resumed = bisect();
  EXPECT_EQ(resumed.job, cut.job);
  EXPECT_THAT(blamed(resumed), ElementsAre(5));
  EXPECT_EQ(builds, 7);
}

TEST_F(WholeJob, AStragglerIsDroppedOnceItTakesTwiceAsLongAsAnyOtherBuild) {
  slower_from_five(32);
  config.jobs = 5;
  for (int i = 21; i < 31; ++i) slow_builds[commits[i]] = Seconds(1000);
  EXPECT_THAT(blamed(bisect()), ElementsAre(5));
  EXPECT_LT(now, Seconds(300));
}

TEST_F(WholeJob, ABuildThatIsNoSlowerThanAnEndsIsWaitedFor) {
  print([](int i) { return i < 15 ? "work 100.0 us" : "work 130.0 us"; }, 16);
  config.jobs = 3;
  slow_builds = {{commits[14], Seconds(1000)}, {commits[15], Seconds(1000)}};
  EXPECT_THAT(blamed(bisect()), ElementsAre(15));
  EXPECT_EQ(builds, std::ssize(kept));
}

TEST_F(WholeJob, KeptBuildsFromEitherSideOfAnUpgradeBlameNobody) {
  print([](int) { return "work 100.0 us"; }, 3);
  std::ignore = investigate::run_compare(*open(), {commits[0], commits[1]});
  const auto before_the_upgrade = kept;
  on_run = [&](const BuildRequest& build, process::Result& result) {
    result.out = before_the_upgrade.contains(build) ? "work 100.0 us" : "work 130.0 us";
  };
  std::ignore = compare();
  for (int job = 0; job < 2; ++job) EXPECT_EQ(bisect().outcome, Outcome::no_change);
}

TEST_F(WholeJob, AWarmUpIsNoTail) {
  const std::string rest = "\nwork 100 us\nwork 100 us\nwork 100 us\nwork 100 us";
  change_at_five("work 203 us" + rest, "work 907 us" + rest);
  EXPECT_EQ(compare().verdict, Verdict::same);
}

TEST_F(WholeJob, ATailThatComesAndGoesIsMeasuredUntilItShows) {
  print([](int) { return ""; }, 2);
  std::mt19937 random(1);
  on_run = [&](const BuildRequest& build, process::Result& result) {
    for (int sample = 0; sample < 12; ++sample) {
      const bool slow = build.revision.commit == commits[1] && random() % 5 == 0;
      result.out +=
          "work " + std::to_string((slow ? 300 : 100) + 0.01 * static_cast<double>(random() % 50)) + " us\n";
    }
  };
  for (int job = 0; job < 10; ++job) EXPECT_EQ(compare().verdict, Verdict::slower) << job;
}

TEST_F(WholeJob, ABrokenParentWidensTheAnswer) {
  add_commits(9, [](int i) {
    return Files{{"timings", i < 5 ? "work 100.0 us" : "work 130.0 us"}, {"broken", i == 4 ? "yes" : ""}};
  });
  const auto result = bisect();
  EXPECT_EQ(result.outcome, Outcome::narrowed);
  EXPECT_THAT(result.findings.at(0).suspects(), ElementsAre(commits[4], commits[5]));
}

TEST_F(WholeJob, AMachineThatFailsIsHeldAgainstNoCommit) {
  slower_from_five();
  on_run = [this](const BuildRequest&, process::Result& result) { result.code = runs > 6 ? 1 : 0; };
  EXPECT_THAT([this] { return bisect(); },
              testing::ThrowsMessage<Error>(HasSubstr("the machine has a fault")));
  on_run = nullptr;
  const auto result = bisect();
  EXPECT_EQ(result.job, 1);
  EXPECT_THAT(blamed(result), ElementsAre(5));
  EXPECT_THAT(result.caveats, ElementsAre());
}

TEST_F(WholeJob, ItsTestbedIsTheExecutorsAndNotThisMachine) {
  slower_from_five();
  machine.gpu = "A node's GPU";
  config.explain = config::When::never;
  EXPECT_EQ(bisect().testbed, "A node's GPU");
}

TEST_F(WholeJob, TheToolchainAndTheCodeEachGetTheirPart) {
  slower_from_five();
  config.toolchains = {{.name = "12"}, {.name = "13"}, {.name = "14"}};
  on_run = [](const BuildRequest& build, process::Result& result) {
    result.out += build.revision.toolchain == "12" ? "copy 10.00 us\n" : "copy 20.00 us\n";
  };
  const auto result = investigate::run_bisect(*open(), {.good = commits.front() + "@12", .bad = "main@14"});
  EXPECT_EQ(result.blame, Blame::both);
  ASSERT_THAT(blamed(result), ElementsAre(-1, 5));
  EXPECT_THAT(result.findings[0].toolchain_suspects(), ElementsAre("13"));
}

TEST_F(WholeJob, WhatOneSawOfTwoSpeedsGuardsTheNext) {
  print([](int) { return ""; }, 2);
  // Only the first build of the later commit is slow: by 12%, and then by more than fresh pairs are usually
  // asked for.
  for (const std::string slow : {"work 112.0 us", "work 125.0 us"}) {
    on_run = [&](const BuildRequest& build, process::Result& result) {
      result.out = build == BuildRequest{{commits[1]}} ? slow : "work 100.0 us";
    };
    const auto result = compare();
    EXPECT_EQ(result.cases.at(0).verdict, Verdict::unsure) << slow;
    EXPECT_THAT(result.caveats, ElementsAre(Is(Caveat::build_offset)));
  }
}

}  // namespace

}  // namespace culprit
