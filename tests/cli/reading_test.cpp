// How a benchmark's output drives the real program: parse, logs, metrics, filters and servers.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "model/results.hpp"
#include "support/project.hpp"
#include "wording/caveats.hpp"
#include "wording/json.hpp"

namespace culprit {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr int planted = 5;

class Reading : public testing::Test, protected test::Project {
 protected:
  void step(const std::string& before, const std::string& after) {
    add_commits(8, [&](int i) { return i < planted ? before : after; });
  }

  void configure(const std::string& yaml) const { write_file(repository.path() / "config.yaml", yaml); }

  test::ShellResult try_bisect(const std::string& flags) const {
    return run(fmt::format("export SCRATCH={}; culprit bisect {} HEAD --seed 1 --json {}",
                           shell_quote(folder.path().string()), commits.front(), flags));
  }

  BisectResult bisect(const std::string& flags = "") const {
    return from_json<BisectResult>(try_bisect(flags).out);
  }

  void expect_found(const BisectResult& result, Direction direction = Direction::regression) const {
    ASSERT_EQ(result.findings.size(), 1U);
    EXPECT_EQ(result.findings[0].commit(), commits[planted]);
    EXPECT_EQ(result.findings[0].direction, direction);
  }

  void expect_no_server_left() const {
    EXPECT_EQ(run("for id in $(cat ../servers); do grep -qs '^State:.[RS]' /proc/$id/status && echo $id; "
                  "done; wc -l < ../servers; wc -l < ../stops")
                  .out,
              run("wc -l < ../servers; wc -l < ../servers").out);
  }
};

TEST_F(Reading, ParseShowsReadingsOrSaysThatThereAreNone) {
  EXPECT_EQ(run("echo 'copy 990 us' | culprit parse - --json").out,
            R"({"schema":1,"format":"lines","readings":[{"case":"copy","metric":"time","unit":"s",)"
            R"("better":"lower","decides":true,"values":[0.00099]}],"caveats":[]})"
            "\n");
  EXPECT_THAT(run("echo 'copy 990 us' | culprit parse - --case typo").err,
              HasSubstr("no case matches \"typo\""));
  const auto unknown = run("echo hello | culprit parse -");
  EXPECT_EQ(unknown.code, 2);
  EXPECT_THAT(unknown.err, HasSubstr("no format that Culprit knows"));
  EXPECT_THAT(run("echo 'Elapsed: 5 ms' | culprit parse -").err, HasSubstr("--format lines"));
}

TEST_F(Reading, ParseCanReadAsAWorkloadDoes) {
  configure("workloads: [{name: chat, run: x, regex: {pattern: 'got (.*)', unit: ms}}]");
  EXPECT_THAT(run("echo got 12 | culprit parse - --workload chat").out,
              testing::ContainsRegex("chat +time \\* +12.00 ms"));
}

TEST_F(Reading, AFallInARateOnStandardErrorIsTheRegressionWhateverTheWarmUpSays) {
  step("tok/s: 1\nachieved tok/s: 131.2", "tok/s: 900\nachieved tok/s: 90.5");
  expect_found(bisect("--run 'cat timings >&2' --regex 'tok/s: (?<value>[0-9.]+)' --unit tok/s --warmup 1"));
}

TEST_F(Reading, TheUserPicksTheMetricAndItsDirection) {
  step("BenchmarkGet-2 9 50 ns/op 90 hits/op", "BenchmarkGet-2 9 50 ns/op 60 hits/op");
  EXPECT_EQ(bisect("--run 'cat timings'").outcome, Outcome::no_change);
  expect_found(bisect("--run 'cat timings' --metric 'hits*'"), Direction::improvement);
  expect_found(bisect("--run 'cat timings' --metric 'hits*' --better higher"));
  configure("cases: {'BenchmarkGet*': {metric: hits/op, better: higher}}");
  expect_found(bisect("--run 'cat timings'"));
}

TEST_F(Reading, AMistypedMetricForSomeCasesIsNotNoChange) {
  step("a 1.00 s\nb 1.00 s", "a 1.00 s\nb 2.00 s");
  configure("cases: {b: {metric: tiem}}");
  EXPECT_THAT(try_bisect("--run 'cat timings'").err, HasSubstr("no metric of b matches \"tiem\""));
}

TEST_F(Reading, APathOrACommitInANameDoesNotMakeAnotherCase) {
  step("1", "2");
  expect_found(
      bisect(R"(--run 'printf "%s\t%s\ts\n" "$CULPRIT_PREFIX/x $PWD/y $CULPRIT_COMMIT" $(cat timings)')"));
}

TEST_F(Reading, TheSuitesCopyIsNotInANameAndAFilterStillFindsIt) {
  step("1", "2");
  // As pytest names its tests: from the folder above both the checkout and the suite.
  write_file(folder / "suite/bench", R"sh(name=$(realpath --relative-to="$CULPRIT_SUITE/../.." "$0")
[ $# = 0 ] && echo "$0::steady 1.00 s" || [ "$1" = "$0::slow" ] || exit 0
echo "$name::slow $(cat timings).00 s")sh");
  configure("suite: ../suite\nworkloads: [{run: 'sh \"$CULPRIT_SUITE\"/bench', filter: '{names}'}]");
  const auto result = bisect();
  expect_found(result);
  EXPECT_EQ(result.findings.at(0).cases.at(0).name, "$CULPRIT_SUITE/bench::slow");
}

TEST_F(Reading, AToolThatStopsByTimeGetsNoCaveatForItsNumberOfSamples) {
  step("copy 1.00 ms\ncopy 1.00 ms\ncopy 1.00 ms\ncopy 1.00 ms\n", "copy 2.00 ms\n");
  const auto result =
      bisect(R"(--run 'cat timings; if [ -e again ]; then head -1 timings; fi; touch again')");
  expect_found(result);
  EXPECT_THAT(sentences_of(result.caveats), testing::IsEmpty());
}

TEST_F(Reading, ACaseThatChangesItsUnitOrItsSamplesIsReported) {
  step("copy 1.00 ms\nsize 5 apples", "copy 2.00 ms\ncopy 2.00 ms\nsize 9 pears");
  const auto result = bisect("--run 'cat timings'");
  expect_found(result);
  EXPECT_THAT(sentences_of(result.caveats), Contains(HasSubstr("size changes its unit")));
  EXPECT_THAT(sentences_of(result.caveats), Contains(HasSubstr("copy has 1 sample a run")));
}

TEST_F(Reading, ACaseThatVanishesBesideTheCulpritWidensTheAnswer) {
  add_commits(8, [](int i) {
    return i == planted - 1 ? "other 1.00 s"
           : i < planted    ? "copy 1.00 s\nother 1.00 s"
                            : "copy 2.00 s\nother 1.00 s";
  });
  configure("workloads: [{run: 'grep -E {filter} -e ^none timings || cat timings', filter: '-e {name}'}]");
  const auto result = bisect();
  ASSERT_EQ(result.findings.size(), 1U);
  EXPECT_THAT(result.findings[0].suspects(), ElementsAre(commits[planted - 1], commits[planted]));
  EXPECT_THAT(sentences_of(result.caveats),
              Contains(HasSubstr("copy is missing from the output at " + short_hash(commits[planted - 1]))));
}

TEST_F(Reading, OnlyTheChangedCaseOfTheChangedWorkloadRunsBetweenTheEnds) {
  step("BenchmarkA-2 1 5.00 ns/op\nBenchmarkB-2 1 5.00 ns/op",
       "BenchmarkA-2 1 5.00 ns/op\nBenchmarkB-2 1 9.00 ns/op");
  configure(R"(workloads:
  - name: go
    run: set -- {filter}; echo "$(cat number) $1" >> "$SCRATCH/asked"; grep "$1" timings
    filter: "{names}"
  - name: steady
    run: echo "$(cat number) steady" >> "$SCRATCH/asked"; echo other 1.00 s
)");
  expect_found(bisect());
  EXPECT_EQ(run("grep '^[1-6]' ../asked | cut -c3- | sort -u").out, "BenchmarkB\n");
}

TEST_F(Reading, AFilterThatLosesItsCasesIsAnError) {
  step("a 1.00 s\nb 1.00 s", "a 1.00 s\nb 2.00 s");
  configure(R"(workloads: [{run: 'set -- {filter}; grep "$1" timings || true', filter: 'typo{names}'}])");
  const auto done = try_bisect("");
  EXPECT_EQ(done.code, 2);
  EXPECT_THAT(done.err, HasSubstr("matches none of its cases"));
  EXPECT_THAT(try_bisect("--run 'echo Failed to match any benchmarks against regex: x >&2'").err,
              HasSubstr("filter matches nothing"));
}

// Perl is on every Debian system. The server takes a free port on loopback, and never ends by itself.
constexpr const char* server_config = R"(workloads:
  - before: >
      rm -f port; echo $$ >> "$SCRATCH/servers"; exec perl -MIO::Socket::INET -e '
      $server = IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 1);
      system("echo " . $server->sockport . " > port");
      while ($client = $server->accept) { print $client `cat timings`; close $client }'
    ready: test -s port
    after: echo >> "$SCRATCH/stops"
    regex: {pattern: 'served (\d+)', unit: req/s}
    run: >
      eval "$TROUBLE"; perl -MIO::Socket::INET -e '
      print IO::Socket::INET->new("127.0.0.1:" . shift)->getlines' $(cat port)
)";

TEST_F(Reading, AServerIsStartedMeasuredAndStopped) {
  step("served 500", "served 300");
  configure(server_config);
  expect_found(bisect());
  expect_no_server_left();
}

TEST_F(Reading, AServerIsStoppedWhenItsRunFailsOrHangs) {
  step("served 500", "served 300");
  for (const auto& [trouble, flags] : {std::pair{"exit 1", ""}, std::pair{"sleep 600", "--timeout 100ms"}}) {
    configure(fmt::format("{}env: {{TROUBLE: {}}}\n", server_config, trouble));
    EXPECT_EQ(try_bisect(flags).code, 2);
    expect_no_server_left();
  }
}

}  // namespace
}  // namespace culprit
