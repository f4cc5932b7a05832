// Isolations of planted commits. ISOLATION_TRIALS sets how many of each kind the properties try.
#include "investigate/isolation/isolation.hpp"

#include <cmath>
#include <numeric>
#include <random>

#include <fmt/core.h>

#include "fixture.hpp"

namespace culprit {
namespace {

using Numbers = std::set<int>;

// A commit of 60 hunks in 25 files. Hunk h is the line "edit H", and may define or use a name.
class PlantedCommit : public test::FakeProject {
 public:
  static constexpr int hunks = 60, files = 25;

  explicit PlantedCommit(unsigned seed) : random(seed) {
    config.seed = seed;
    complaint = [this](const Read& read) { return complaint_about(present(read)); };
    output = [this](const Read& read) {
      const double luck = std::exp(noise * std::student_t_distribution(4.0)(random));
      return fmt::format("copy {:.6f} ms\n", 10 * slowness(present(read)) * luck);
    };
  }

  [[nodiscard]] std::vector<int> draw(std::size_t count) {
    std::vector<int> all(hunks);
    std::iota(all.begin(), all.end(), 0);
    std::ranges::shuffle(all, random);
    all.resize(count);
    return all;
  }

  IsolateResult isolate() {
    if (commits.empty()) add_commits(2, [this](int i) { return files_at(i); });
    return investigate::run_isolate(*open(), commits[0], commits[1]);
  }

  // The file "number" changes too, and is no hunk of ours.
  [[nodiscard]] static Numbers named(const IsolateResult& result, bool with_needed = true) {
    Numbers numbers;
    for (const auto& hunk : result.isolation ? result.isolation->hunks : std::vector<Hunk>()) {
      if (with_needed || !hunk.needed)
        numbers.insert(hunk.file == "number"
                           ? -1
                           : std::stoi(hunk.file.substr(1)) + files * static_cast<int>(hunk.line / 10));
    }
    return numbers;
  }

  std::mt19937 random;
  std::function<double(const Numbers&)> slowness;
  std::vector<std::pair<int, int>> needs;  // the first uses what the second defines
  bool complaints_tell = true;
  double noise = 0;

 private:
  [[nodiscard]] Files files_at(int commit) const {
    Files all;
    for (int hunk = 0; hunk < hunks; ++hunk) {
      auto line = fmt::format("edit {};", hunk);
      for (const auto& [user, provider] : needs) {
        if (hunk == provider) line = fmt::format("int helper_{}(); {}", provider, line);
        if (hunk == user) line += fmt::format(" x += helper_{}();", provider);
      }
      auto& text = all[fmt::format("f{}.x", hunk % files)];
      text += (commit == 0 ? fmt::format("old {}", hunk) : line) + "\n";
      for (int filler = 1; filler < 10; ++filler) text += fmt::format("line {} {}\n", hunk, filler);
    }
    return all;
  }

  [[nodiscard]] static Numbers present(const Read& read) {
    Numbers numbers;
    for (int file = 0; file < files; ++file) {
      const auto text = read(fmt::format("f{}.x", file));
      for (int hunk = file; hunk < hunks; hunk += files) {
        if (text.find(fmt::format("edit {};", hunk)) != std::string::npos) numbers.insert(hunk);
      }
    }
    return numbers;
  }

  [[nodiscard]] std::string complaint_about(const Numbers& mix) const {
    for (const auto& [user, provider] : needs) {
      if (!mix.contains(user) || mix.contains(provider)) continue;
      return complaints_tell ? fmt::format("f{}.x:1:2: error: ‘helper_{}’ was not declared in this scope\n",
                                           user % files, provider)
                             : "it went wrong\n";
    }
    return {};
  }
};

// `plant` returns the guilty hunks. With no noise the answer must be just those.
void check_trials(const std::function<Numbers(PlantedCommit&)>& plant, long most_builds) {
  const char* asked = std::getenv("ISOLATION_TRIALS");
  const int trials = asked != nullptr ? std::atoi(asked) : 6;
  int holding = 0, exact = 0;
  long builds = 0, runs = 0;
  for (int seed = 1; seed <= trials; ++seed) {
    PlantedCommit commit(seed);
    commit.noise = std::array{0.0, 0.01, 0.05}.at(seed % 3);
    const auto guilty = plant(commit);
    const auto result = commit.isolate();
    holding += std::ranges::includes(PlantedCommit::named(result), guilty);
    exact += PlantedCommit::named(result, false) == guilty && result.outcome == Outcome::found;
    builds += commit.builds;
    runs += commit.runs;
    if (commit.noise > 0) continue;
    if (commit.complaints_tell) {
      EXPECT_EQ(PlantedCommit::named(result, false), guilty) << seed;
    }
    EXPECT_EQ(result.outcome, Outcome::found) << seed;
    EXPECT_NEAR(result.isolation.value().share.value(), 1, 1e-6) << seed;
    EXPECT_NEAR(result.remedy.value().recovered.value(), 1, 1e-6) << seed;
    EXPECT_LE(result.cost.builds, most_builds) << seed;
  }
  EXPECT_GE(holding, 0.99 * trials);
  fmt::print("{} trials: {} hold the guilty hunks, {} just those; {:.1f} builds and {} runs each\n", trials,
             holding, exact, static_cast<double>(builds) / trials, runs / trials);
}

Numbers plant_one(PlantedCommit& commit, int hunk) {
  commit.slowness = [hunk](const Numbers& mix) { return mix.contains(hunk) ? 1.5 : 1; };
  return {hunk};
}

TEST(Isolation, OneGuiltyHunkOf60TakesTenBuildsWithTheEndsAndTheRemedy) {
  check_trials([](PlantedCommit& commit) { return plant_one(commit, commit.draw(1)[0]); }, 10);
}

TEST(Isolation, TwoHunksThatAreSlowOnlyTogetherAreBothNamed) {
  check_trials(
      [](PlantedCommit& commit) {
        const auto two = commit.draw(2);
        commit.slowness = [two](const Numbers& mix) {
          return mix.contains(two[0]) && mix.contains(two[1]) ? 1.5 : 1;
        };
        return Numbers(two.begin(), two.end());
      },
      20);
}

TEST(Isolation, TwoHunksThatEachCarryAPartAreBothNamed) {
  check_trials(
      [](PlantedCommit& commit) {
        const auto two = commit.draw(2);
        commit.slowness = [two](const Numbers& mix) {
          return 1 + 0.6 * mix.contains(two[0]) + 0.4 * mix.contains(two[1]);
        };
        return Numbers(two.begin(), two.end());
      },
      20);
}

Numbers plant_needs(PlantedCommit& commit) {
  const auto some = commit.draw(7);
  commit.needs = {{some[0], some[1]}, {some[2], some[3]}, {some[4], some[3]}, {some[5], some[0]}};
  return plant_one(commit, some[0]);
}

TEST(Isolation, WhatHunksNeedIsLearntFromTheCompiler) { check_trials(plant_needs, 25); }

TEST(Isolation, WhatHunksNeedIsFoundByBuildingWhereTheComplaintTellsNothing) {
  check_trials(
      [](PlantedCommit& commit) {
        commit.complaints_tell = false;
        return plant_needs(commit);
      },
      70);
}

TEST(Isolation, ABudgetEndsItWithTheSmallestSetSoFarAndTheSameCommandGoesOn) {
  PlantedCommit commit(1);
  plant_one(commit, 17);
  commit.config.budget = Seconds(200);
  const auto cut = commit.isolate();
  EXPECT_EQ(cut.outcome, Outcome::narrowed);
  EXPECT_FALSE(cut.isolation.value().smallest);
  EXPECT_THAT(PlantedCommit::named(cut),
              testing::AllOf(testing::Contains(17), testing::SizeIs(testing::Lt(20))));
  EXPECT_THAT(cut.caveats, testing::Contains(Is(Caveat::hunks_unconfirmed)));
  EXPECT_FALSE(cut.remedy);

  commit.config.budget.reset();
  const auto resumed = commit.isolate();
  EXPECT_EQ(resumed.job, cut.job);
  EXPECT_EQ(PlantedCommit::named(resumed), Numbers{17});
  EXPECT_LE(resumed.cost.builds, 10);
}

TEST(Isolation, AHunkThatIsSlowOnlyWithoutAnotherIsNotTheCause) {
  PlantedCommit commit(1);
  commit.slowness = [](const Numbers& mix) {
    return (mix.contains(0) && !mix.contains(9)) || mix.contains(8) ? 2 : 1;
  };
  const auto result = commit.isolate();
  EXPECT_EQ(PlantedCommit::named(result), Numbers{8});
  EXPECT_NEAR(result.remedy.value().recovered.value(), 1, 1e-6);
}

TEST(Isolation, TwoHunksOfWhichEitherIsEnoughAreBothTakenBack) {
  PlantedCommit commit(1);
  commit.slowness = [](const Numbers& mix) { return mix.contains(5) || mix.contains(40) ? 2 : 1; };
  const auto result = commit.isolate();
  EXPECT_EQ(PlantedCommit::named(result), (Numbers{5, 40}));
  EXPECT_NEAR(result.remedy.value().recovered.value(), 1, 1e-6);
}

TEST(Isolation, AMixThatHangsIsBrokenAndNotSlow) {
  PlantedCommit commit(1);
  commit.slowness = [](const Numbers& mix) {
    return mix.contains(0) != mix.contains(9) ? 1000 : mix.contains(8) ? 2 : 1;
  };
  commit.on_run = [](const BuildRequest&, process::Result& run) {
    if (run.out.starts_with("copy 10000")) run = {.ending = process::Ending::timed_out};
  };
  EXPECT_EQ(PlantedCommit::named(commit.isolate(), false), Numbers{8});
}

TEST(Isolation, ASlowdownThatIsSpreadThinIsNotCalledFound) {
  PlantedCommit commit(1);
  commit.slowness = [](const Numbers& mix) {
    return 1.0 + std::ranges::count_if(mix, [](int hunk) { return hunk < 8; });
  };
  EXPECT_EQ(commit.isolate().outcome, Outcome::narrowed);
}

TEST(Isolation, NoChangeIsolatesNothingAndASpeedUpGetsNoRemedy) {
  PlantedCommit same(1), faster(1);
  same.slowness = [](const Numbers&) { return 1; };
  EXPECT_EQ(same.isolate().outcome, Outcome::no_change);
  EXPECT_EQ(same.builds, 2);
  faster.slowness = [](const Numbers& mix) { return mix.contains(3) ? 0.5 : 1; };
  const auto result = faster.isolate();
  EXPECT_EQ(PlantedCommit::named(result), Numbers{3});
  EXPECT_FALSE(result.remedy);
}

}  // namespace
}  // namespace culprit
