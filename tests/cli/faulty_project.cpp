#include "faulty_project.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "model/jobs.hpp"
#include "model/results.hpp"
#include "wording/json.hpp"

namespace culprit::test {

using testing::HasSubstr;

FaultyProject::FaultyProject() {
  add_commits(16, [](int i) { return i < planted ? "copy 1.00 ms" : "copy 2.00 ms"; });
  write_file(repository.path() / "config.yaml", R"(
state: ../kept
build: {command: '. "$HERE/build"; cp timings built'}
workloads: [{name: bench, run: '. "$HERE/run"; cat built'}]
)");
  mend();
}

void FaultyProject::plan(const std::string& step, const std::string& when, const std::string& fault) const {
  write_file(folder / step, fmt::format(R"sh(
CONTROLLER=$(cat "$HERE/pid")
echo >>"$HERE/{0}s"
if [ "$(wc -l <"$HERE/{0}s")" {1} ]; then
{2}
fi)sh",
                                        step, when, fault));
}

void FaultyProject::mend() const {
  for (const auto* step : {"build", "run"}) plan(step, "= 0", ":");
}

std::string FaultyProject::bisect(const std::string& flags) const {
  return fmt::format(
      R"(setsid --wait env --default-signal HERE={} sh -c 'echo $$ >"$HERE/pid"; exec "$@"' - )"
      "culprit bisect {} HEAD --seed 1 --isolate never --json {}",
      shell_quote(folder.path().string()), commits.front(), flags);
}

void FaultyProject::expect_found(const ShellResult& done, int job) const {
  ASSERT_EQ(done.code, 0) << done.err << done.out;
  const auto result = from_json<BisectResult>(done.out);
  EXPECT_EQ(result.job, job);
  ASSERT_EQ(result.findings.size(), 1U);
  EXPECT_EQ(result.findings.front().commit(), commits[planted]);
}

void FaultyProject::expect_error(const ShellResult& done, const std::string& cause, const std::string& hint) {
  ASSERT_EQ(done.code, 2) << done.err << done.out;
  const auto error = from_json<Failure>(done.out).error;
  EXPECT_THAT(error.message, HasSubstr(cause));
  EXPECT_THAT(error.hint, HasSubstr(hint)) << error.message;
}

void FaultyProject::expect_to_go_on(const std::string& flags) const {
  mend();
  expect_found(run(bisect(flags)));
  EXPECT_EQ(ask("SELECT count(*) FROM builds WHERE NOT ok"), "0");
  EXPECT_EQ(ask("SELECT count(*) FROM runs WHERE status != 'ok'"), "0");
  EXPECT_FALSE(has_processes());
}

int FaultyProject::builds_started() const { return static_cast<int>(read_file(folder / "builds").size()); }

std::string FaultyProject::ask(const std::string& sql) const {
  return std::string(trim(run("culprit sql --csv " + shell_quote(sql) + " | tail -n 1").out));
}

bool FaultyProject::has_processes() const {
  const auto mark = shell_quote("HERE=" + folder.path().string());
  return run("grep -qsxzF " + mark + " /proc/[0-9]*/environ").code == 0;
}

}  // namespace culprit::test
