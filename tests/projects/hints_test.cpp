// Searches that look at what ran. The programs really spend their time where they say, but print exact
// timings.
#include <fmt/core.h>

#include "fixture.hpp"
#include "wording/caveats.hpp"

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using Files = std::map<std::string, std::string>;

constexpr int culprit_number = 41;

// Its build waits a little, so that a probe is the cheaper on any machine.
class Hinted : public ProjectTest {
 protected:
  // A third of the commits touch a shared header, and another third the slow function's file.
  void commit_library(const Files& first, const std::function<Files(int)>& changes) {
    auto files = first;
    if (files.contains("Makefile")) files.try_emplace("version.h", "");
    files.try_emplace("bench.c", bench(1));
    files.insert({{"shared.h", ""},
                  {"spin.c", spin(0, 1)},
                  {"other.c", "int other(void) { return 0; }\n"},
                  {"check.c", "int main(void) { return 0; }\n"}});
    commits.push_back(repository.commit(files));
    for (int i = 1; i <= 64; ++i) {
      files = changes(i);
      if (files.empty() && i % 3 == 0) files = {{"shared.h", fmt::format("enum {{ option = {} }};\n", i)}};
      if (files.empty() && i % 3 == 1) files = {{"spin.c", spin(i, i > culprit_number ? factor : 1)}};
      if (files.empty()) files = {{"other.c", fmt::format("int other(void) {{ return {}; }}\n", i)}};
      commits.push_back(repository.commit(files));
    }
  }

  void commit_slower_code(const Files& first) {
    factor = 4;
    commit_library(first, [&](int i) {
      return i == culprit_number ? Files{{"spin.c", spin(i, factor)}} : Files{};
    });
  }

  static std::string spin(int revision, int times) {
    return fmt::format(R"(#include "shared.h"
#include "version.h"
int revision(void) {{ return {}; }}
int spin(int size) {{
  int rounds = size * SCALE * {};
  for (volatile long i = 0; i < rounds * 8000000L; ++i) continue;
  return rounds;
}}
)",
                       revision, times);
  }

  static std::string bench(int size) {
    return fmt::format(
        "#include <stdio.h>\nint spin(int);\nint main(void) {{ printf(\"spin %d0 ms\\n\", spin({})); }}\n",
        size);
  }

  static std::string makefile(int scale) {
    return fmt::format(
        "CFLAGS = -O1 -DSCALE={}\nall: bench check\nbench: bench.o spin.o other.o\ncheck: check.o\n"
        "other.o: other.c\n\tsleep 1\n\tcc -c $<\n",
        scale);
  }

  BisectResult search(const std::string& flags = "--build make --run ./bench") const {
    auto result = bisect(fmt::format("{} main --isolate never {}", commits[0], flags));
    EXPECT_THAT(culprits(result), ElementsAre(commits[culprit_number]));
    return result;
  }

  [[nodiscard]] std::string count_built(const std::string& file) const {
    return run("find .. -path '*/made/src/" + file + "' | wc -l").out;
  }

  int factor = 1;
};

TEST_F(Hinted, ProbesLeaveTwoBuildsOfOnlyWhatTheWorkloadNeeds) {
  commit_slower_code({{"Makefile", makefile(1)}});
  const auto result = search();
  EXPECT_EQ(result.cost.builds, 4);
  EXPECT_GT(result.cost.probes, 2);
  EXPECT_THAT(result.hints.value().code, ElementsAre(FieldsAre("function", "spin", "spin.c")));
  EXPECT_EQ(result.hints->likeliest.at(0).commit, commits[culprit_number]);
  EXPECT_THAT(std::tie(result.hints->builds, result.hints->builds_without), FieldsAre(2, 6));
  EXPECT_EQ(count_built("bench"), "4\n");
  EXPECT_EQ(count_built("check"), "2\n");
  EXPECT_THAT(run("culprit show").out, HasSubstr("The change shows in the function spin (spin.c)"));

  const auto without = search("--build make --run ./bench --hints never --state ../other");
  EXPECT_THAT(std::tuple(without.cost.builds, without.cost.probes, without.hints.has_value()),
              FieldsAre(8, 0, false));
}

TEST_F(Hinted, CMakeIsFollowedThroughItsCopiesOfHeadersAndACompilerCache) {
  commit_slower_code({{"CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.18)
project(spin C)
execute_process(COMMAND sleep 2)
file(WRITE ${PROJECT_BINARY_DIR}/version.h "")
configure_file(spin.c copied/spin.c COPYONLY)
add_compile_definitions(SCALE=1)
include_directories(. ${PROJECT_BINARY_DIR})
add_library(spin SHARED ${PROJECT_BINARY_DIR}/copied/spin.c other.c)
add_executable(bench bench.c)
target_link_libraries(bench spin)
add_executable(check check.c)
)"}});
  write_file(folder / "cached.yaml", "build: {compiler_cache: true}\n");
  for (const std::string generator : {"Ninja", "Unix Makefiles"}) {
    const auto result =
        search(fmt::format("--config ../cached.yaml --repo . --jobs 4 --build 'cmake -B b -G \"{}\" && cmake "
                           "--build b' --run b/bench",
                           generator));
    EXPECT_EQ(result.cost.builds, 4) << generator;
  }
  EXPECT_EQ(count_built("b/check"), "4\n");
}

TEST_F(Hinted, AChangedFlagIsFoundAmongTheCommitsThatTouchTheBuildsFiles) {
  commit_library({{"Makefile", makefile(1)}}, [](int i) {
    return i == culprit_number ? Files{{"Makefile", makefile(4)}} : Files{};
  });
  EXPECT_EQ(search().cost.builds, 4);
}

TEST_F(Hinted, ACallerThatPassesALargerSizeIsStillFound) {
  commit_library({{"Makefile", makefile(1)}}, [](int i) {
    return i == culprit_number ? Files{{"bench.c", bench(4)}} : Files{};
  });
  EXPECT_LE(search().cost.builds, 8 + 4);
}

TEST_F(Hinted, AGoalWithOptionsOfItsOwnIsBuiltWhole) {
  commit_slower_code({{"Makefile", "all: CPPFLAGS = -DONLY_FOR_ALL\n" + makefile(1)}});
  EXPECT_EQ(search().cost.builds, 5);
  EXPECT_EQ(count_built("check"), "4\n");
}

TEST_F(Hinted, AProgramThatIsCopiedAfterMakeIsNoGoal) {
  commit_slower_code({{"Makefile", makefile(1)}});
  EXPECT_EQ(search("--explain never --build 'make && cp bench copy' --run ./copy").cost.builds, 4);
}

TEST_F(Hinted, WhatOnlyTheDefaultGoalDoesMovesNoBlame) {
  // The first writes a header that the source can do without. The second leaves no file to tell of it.
  for (const std::string step :
       {"echo >version.h; cp size bench.h", "cp size bench.h; $(MAKE) -B bench; rm bench.h"}) {
    commits.clear();
    const auto text = "all: bench check\n\t" + step + "\n" + makefile(1).substr(makefile(1).find("bench: ")) +
                      "CFLAGS = -DSCALE=1\n";
    commit_library({{"Makefile", text.find("$(MAKE)") == std::string::npos
                                     ? "first:\n\t" + step + "; $(MAKE) bench check\n" + text
                                     : text},
                    {"size", "#define SIZE 1\n"},
                    {"bench.c",
                     "#if __has_include(\"bench.h\")\n#include \"bench.h\"\n#else\n#define SIZE 1\n#endif\n"
                     "#include <stdio.h>\nint main(void) { printf(\"spin %d0 ms\\n\", SIZE); }\n"}},
                   [](int i) {
                     return i == culprit_number ? Files{{"size", "#define SIZE 4\n"}} : Files{};
                   });
    const auto result = from_json<BisectResult>(
        run(fmt::format(
                "culprit bisect {} main --build 'make -s MAKE=make' --run ./bench --isolate never --json",
                commits[0]))
            .out);
    EXPECT_THAT(culprits(result), testing::Each(commits[culprit_number])) << step;
  }
}

TEST_F(Hinted, ACompileOfItsOwnFindsTheFileOfAFunctionThatLeftNoObject) {
  commit_slower_code({{"version.h", ""}, {"all.c", "#include \"spin.c\"\n#include \"bench.c\"\n"}});
  const auto result = search("--build 'exec cc -O1 -fno-inline -DSCALE=1 all.c -o bench' --run ./bench");
  EXPECT_EQ(result.hints.value().code.at(0).file, "spin.c");
}

TEST_F(Hinted, AProfiledRunThatFailsCostsOnlyTheHints) {
  commit_slower_code({{"Makefile", makefile(1)}});
  const auto result = search("--explain never --build make --run '[ -z \"$CULPRIT_PROFILE\" ] && ./bench'");
  EXPECT_THAT(sentences_of(result.caveats),
              ElementsAre(HasSubstr("no hints: the profiled run of main failed")));
}

TEST_F(Hinted, ASamplerThatCannotBeLoadedIsNamed) {
  commit_slower_code({{"Makefile", makefile(1)}});
  const auto result = ask<BisectResult>(
      "mkdir ../bare && cp \"$(command -v culprit)\" ../bare && ../bare/culprit bisect main~64 main "
      "--build make --run ./bench --isolate never --explain never",
      0);
  EXPECT_THAT(sentences_of(result.caveats), testing::Contains(HasSubstr("libculprit_sampler.so is missing")));
}

TEST_F(Hinted, AStrippedProgramIsNamedAsTheReasonForNoHints) {
  commit_slower_code({{"version.h", ""}});
  const auto result = search(
      "--explain never --build 'sleep 0.3; cc -s -O1 -DSCALE=2 spin.c bench.c -o bench' --run ./bench");
  EXPECT_THAT(sentences_of(result.caveats), ElementsAre(HasSubstr("goes into bench, which has no symbols")));
}

TEST_F(Hinted, APythonFunctionIsFollowedByItsTextAlsoWhereItIsInstalled) {
  const auto module = [](int i) {
    return fmt::format(
        "def other():\n    return {}\n\n\ndef spin():\n    # {}\n    rounds = {}\n"
        "    for _ in range(rounds * 2000000):\n        pass\n    return rounds\n",
        i, i, i < culprit_number ? 1 : 4);
  };
  for (int i = 0; i <= 64; ++i)
    commits.push_back(repository.commit(
        {{"src/lib.py", module(i)}, {"bench.py", "import lib\nprint('spin', 10 * lib.spin(), 'ms')\n"}}));
  const auto result = search(
      "--build 'cp src/lib.py $CULPRIT_PREFIX' --run 'PYTHONPATH=$PYTHONPATH:$CULPRIT_PREFIX python3 "
      "bench.py'");
  EXPECT_THAT(result.hints.value().code, ElementsAre(FieldsAre("function", "spin", "src/lib.py")));
  EXPECT_EQ(result.cost.builds, 4);
}

TEST_F(Hinted, AGlobRunsTheWholeSuiteOnceAtMostAndNeverWhereItsToolListsCases) {
  add_commits(3,
              [](int i) { return fmt::format("copy/a {} ms\ncopy/b 5 ms\nscan 5 ms\n", i < 2 ? 10 : 20); });
  write_file(folder / "suite", R"(case $1 in
    --benchmark_list_tests*) cut -d ' ' -f 1 timings ;;
    '') echo >>"$(dirname "$0")/whole" && cat timings ;;
    *) awk -v names="${1#*=}" '$1 ~ names' timings ;;
    esac)");
  for (const auto& [flag, whole_runs] : {std::pair{"--benchmark_filter", ""}, {"--only", "\n"}}) {
    write_file(folder / "whole", "");
    write_config(fmt::format("workloads: [{{run: sh '{}', filter: '{}={{regex}}'}}]\n",
                             (folder / "suite").string(), flag));
    EXPECT_EQ(ask<CompareResult>("culprit compare main~2 main --case 'copy/*'", 1).cases.size(), 2);
    EXPECT_EQ(read_file(folder / "whole"), whole_runs);
  }
}

}  // namespace
}  // namespace culprit
