// What hints and probes save, and what they cost when they mislead.
#include <numeric>

#include <gmock/gmock.h>

#include "bisect/probing.hpp"
#include "matchers.hpp"
#include "simulation/lab.hpp"
#include "simulation/scenarios.hpp"

namespace culprit::bisect::simulation {
namespace {

using testing::ElementsAre;

TEST(Hints, AFavouriteTakesTwoBuildsWhateverTheCacheAndTheJobs) {
  const auto history = FakeHistory(855, quiet_kernel()).step_at(500, 1.3);
  std::vector<double> priors(856, 1);
  priors[500] = 8 * 855;
  for (const bool may_be_stale : {false, true}) {
    for (const std::size_t jobs : {1, 15}) {
      FakeLab lab(history, 1);
      auto job = lab.start<Search>(
          history.graph,
          {.parallel_builds = jobs, .first_builds_may_be_stale = may_be_stale, .expects_hints = true});
      while (job.progress().phase == Phase::reproduce) lab.advance(job);
      job.reweigh(priors);
      lab.finish(job);
      EXPECT_THAT(job.conclusion().findings, ElementsAre(Suspects(500)));
      EXPECT_EQ(lab.builds, 4) << may_be_stale << jobs;
    }
  }
}

TEST(Hints, MisleadingOnesCostAtMostFourBuildsMoreAndMoveNoBlame) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const auto history = FakeHistory(256, quiet_kernel()).step_at(1 + seed * 97 % 256, 1.3);
    const auto misleading = with_misleading_hints(history, seed);
    FakeLab plain(history, seed), misled(misleading, seed);
    ASSERT_EQ(grade(history, plain.search()), Grade::right);
    EXPECT_EQ(grade(history, misled.search()), Grade::right) << seed;
    EXPECT_LE(misled.builds, plain.builds + 4) << seed;
  }
}

TEST(Hints, MisleadingOnesBlameNobodyUnderAnyNoise) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const auto history = with_misleading_hints(assorted_history(seed, seed % 2 == 0), seed);
    EXPECT_NE(grade(history, FakeLab(history, seed).search()), Grade::blamed) << seed;
  }
}

TEST(Hints, SlowRunsOfAPlainStepAreAsFewAsTheConfidenceAllows) {
  auto history = FakeHistory(2, quiet_kernel()).step_at(1, 4);
  history.run_seconds = 4;
  FakeLab lab(history, 1);
  const auto found = lab.search().findings.at(0);
  EXPECT_TRUE(found.cases.at(0).interval);
  // Four at the ends and two to locate. Only one ranking in 252 puts five runs wholly above five others.
  EXPECT_LE(lab.runs, 4 + 2 + 10);
}

// Each third commit changes the inputs, and the code changes at `changes`.
class ProbedLine {
 public:
  explicit ProbedLine(std::vector<NodeId> changes) : changes_(std::move(changes)) {}

  std::vector<NodeId> changes_found(const ProbeCosts& costs) {
    std::vector<NodeId> suspects(graph.bad());
    std::iota(suspects.begin(), suspects.end(), 1);
    std::vector<std::string> inputs;
    for (NodeId node = 0; node <= graph.bad(); ++node) inputs.push_back(std::to_string(node / 3));
    Probing probing(graph, inputs, weights, [&](const std::string* before, const std::string* after) {
      const auto is_past = [&](const std::string* version) { return std::stoul(*version) > grave_change; };
      return before != nullptr && after != nullptr && is_past(before) != is_past(after) ? 30.0 : 1.0;
    });
    for (std::vector<NodeId> nodes; !(nodes = probing.next(suspects, costs)).empty(); ++batches) {
      for (const NodeId node : nodes) {
        const auto version = std::ranges::upper_bound(changes_, node) - changes_.begin();
        probing.record(node, broken.contains(node) ? std::nullopt : std::optional(std::to_string(version)));
      }
      probes += nodes.size();
    }
    chances = probing.chances();
    std::erase_if(suspects, [&](NodeId node) { return chances[node] == 0; });
    return suspects;
  }

  Graph graph = Graph::chain(769);
  std::vector<double> weights = std::vector<double>(769, 1);
  std::size_t grave_change = 1000;  // by its place among the changes
  std::set<NodeId> broken;
  std::size_t probes = 0, batches = 0;
  std::vector<double> chances;

 private:
  std::vector<NodeId> changes_;
};

TEST(Probing, OneChangeAmong256TakesEightProbesOrTwoBatches) {
  ProbedLine alone({300}), wide({300});
  EXPECT_THAT(alone.changes_found({1, 1, 60, 1}), ElementsAre(300));
  EXPECT_EQ(alone.probes, 2 + 8);
  EXPECT_THAT(wide.changes_found({1, 16, 60, 1}), ElementsAre(300));
  EXPECT_EQ(wide.batches, 1 + 2);
}

TEST(Probing, EveryChangeIsFoundWhereverItLies) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 50; ++trial) {
    std::set<NodeId> changes;
    while (changes.size() <= trial % 5U) changes.insert(3 + 3 * (random() % 256));
    ProbedLine line({changes.begin(), changes.end()});
    EXPECT_THAT(line.changes_found({1, 1 + random() % 16, 1000, 1}), testing::ElementsAreArray(changes));
  }
}

TEST(Probing, AGraveChangeIsPinnedAsSoonAsIfItWereAlone) {
  for (std::size_t grave = 0; grave < 4; ++grave) {
    const std::vector<NodeId> changes{129, 258, 321, 600};
    ProbedLine line(changes);
    line.grave_change = grave;
    std::ignore = line.changes_found({1, 20, 60, 1});
    EXPECT_EQ(line.batches, 1 + 2);
    EXPECT_EQ(line.chances[changes[grave]], 30);
  }
}

TEST(Probing, ProbesGoWhereTheWeightIs) {
  for (NodeId change = 48; change <= 768; change += 48) {
    ProbedLine line({change});
    for (NodeId node = 0; node <= 768; ++node) line.weights[node] = node % 48 == 0 ? 1 : 0.01;
    EXPECT_THAT(line.changes_found({1, 1, 600, 1}), ElementsAre(change));
    EXPECT_LE(line.probes, 2 + 6) << change;
  }
}

TEST(Probing, AFailedProbeLeavesItsNeighboursSuspect) {
  ProbedLine line({300});
  line.broken = {297, 300};
  EXPECT_THAT(line.changes_found({1, 4, 60, 1}), ElementsAre(297, 300, 303));
  EXPECT_DOUBLE_EQ(line.chances[300], 1.0 / 3);
}

TEST(Probing, ItStopsOnceABuildWouldTellMore) {
  std::vector<NodeId> everywhere;
  for (NodeId node = 3; node <= 768; node += 3) everywhere.push_back(node);
  ProbedLine changing(everywhere), dear({300});
  EXPECT_EQ(changing.changes_found({1, 1, 10, 1}).size(), 256);
  EXPECT_LT(changing.probes, 10);
  std::ignore = dear.changes_found({50, 1, 60, 15});
  EXPECT_EQ(dear.probes, 2);
  EXPECT_FALSE(probes_are_cheap(9, 10));
}

TEST(Probing, AMergeHandsItsChanceToTheCommitOnItsBranch) {
  // 1 and 2 are on the main line, 3 to 5 on a branch from 1, and 6 merges them. The code changes at 4.
  const Graph graph{{{}, {{0}}, {{1}}, {{1}}, {{3}}, {{4}}, {{2, 5}}, {{6}}}};
  Probing probing(graph, {"0", "1", "2", "3", "4", "5", "6", "7"}, std::vector<double>(8, 1));
  const std::vector<NodeId> suspects{1, 2, 3, 4, 5, 6, 7};
  for (std::vector<NodeId> nodes; !(nodes = probing.next(suspects, {1, 1, 1000, 1})).empty();) {
    for (const NodeId node : nodes) probing.record(node, node >= 4 ? "slow" : "fast");
  }
  EXPECT_THAT(probing.chances(), ElementsAre(0, 0, 0, 0, 1, 0, 0, 0));
}

}  // namespace
}  // namespace culprit::bisect::simulation
