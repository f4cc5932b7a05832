#include "process/process.hpp"

#include <csignal>
#include <future>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include "base/descriptor.hpp"
#include "base/interrupt.hpp"
#include "process/service.hpp"
#include "support/error_matchers.hpp"
#include "support/temp_folder.hpp"

namespace culprit::process {
namespace {

class Process : public testing::Test {
 protected:
  Command command(const std::string& script) const {
    return {.arguments = shell(script), .folder = folder.path()};
  }

  // The process whose id a script wrote to the file "pid".
  pid_t written_pid() const {
    while (last_lines(folder / "pid", 1).empty()) sleep_for(Seconds(0.01));
    return std::stoi(read_file(folder / "pid"));
  }

  static bool alive(pid_t pid) { return ::kill(pid, 0) == 0; }

  test::TempFolder folder;
  const std::string run_away =
      "setsid sh -c 'echo $$ >pid; exec sleep 100' & until [ -s pid ]; do sleep 0.01; done; ";
};

TEST_F(Process, KeepsBothOutputsAndTheExitCode) {
  auto echo = command("cat; echo \"$WORD\" >&2; exit 9");
  echo.input = "in";
  echo.environment["WORD"] = "a b";
  const auto result = run(echo);
  EXPECT_EQ(result.out, "in");
  EXPECT_EQ(result.err, "a b\n");
  EXPECT_EQ(result.describe(), "exited with code 9");
}

TEST_F(Process, ArgumentsArriveUnchanged) {
  EXPECT_EQ(run({.arguments = {"printf", "[%s]", "a b", "", "\"q\""}}).out, "[a b][][\"q\"]");
}

TEST_F(Process, ASignalIsNotAnExitCode) {
  EXPECT_EQ(run(command("kill -9 $$")).describe(), "was killed by signal 9 (Killed)");
}

TEST_F(Process, ATimeoutEndsAChildThatLeftTheSessionAndIgnoresSigterm) {
  auto hang = command("trap '' TERM; " + run_away + "sleep 100");
  hang.timeout = Seconds(2);
  EXPECT_EQ(run(hang).ending, Ending::timed_out);
  EXPECT_FALSE(alive(written_pid()));
}

TEST_F(Process, WhatACommandLeavesBehindIsEnded) {
  EXPECT_TRUE(run(command(run_away)).ok());
  EXPECT_FALSE(alive(written_pid()));
}

TEST_F(Process, NothingOutlivesAKilledController) {
  const pid_t controller = ::fork();
  if (controller == 0) ::_exit(run(command(run_away + "sleep 100")).code);
  const pid_t runaway = written_pid();
  ::kill(controller, SIGKILL);
  ::waitpid(controller, nullptr, 0);
  for (int tries = 0; tries < 3000 && alive(runaway); ++tries) sleep_for(Seconds(0.01));
  EXPECT_FALSE(alive(runaway));
}

TEST_F(Process, EndlessOutputIsCutOff) {
  auto flood = command("yes");
  flood.output_limit = mebibyte;
  const auto result = run(flood);
  EXPECT_EQ(result.ending, Ending::too_much_output);
  EXPECT_LE(result.out.size(), mebibyte);
}

TEST_F(Process, ALogHoldsBothOutputsInOrder) {
  auto logged = command("echo 1; echo 2 >&2; echo 3");
  logged.log = folder / "log";
  EXPECT_EQ(run(logged).out, "");
  EXPECT_EQ(read_file(logged.log), "1\n2\n3\n");
}

TEST_F(Process, OurDescriptorsDoNotLeak) {
  const Descriptor inheritable(::fcntl(STDERR_FILENO, F_DUPFD, 50));
  EXPECT_FALSE(run(command("test -e /proc/self/fd/" + std::to_string(inheritable.get()))).ok());
}

TEST_F(Process, AMissingFolderOrProgramIsAnError) {
  EXPECT_THAT([&] { return run({.arguments = {"true"}, .folder = folder / "gone"}); },
              test::fails_with("gone"));
  EXPECT_THAT([] { return run({.arguments = {"no-such-program"}}); }, test::fails_with("no-such-program"));
  EXPECT_THAT([] { return run({.arguments = {"/no/such/program"}}); },
              test::fails_with("cannot start /no/such/program: No such file"));
}

TEST_F(Process, AnotherThreadCanCancel) {
  std::stop_source stop;
  auto result = std::async([&] { return run(command("echo $$ >pid; exec sleep 100"), stop.get_token()); });
  const pid_t sleeper = written_pid();
  stop.request_stop();
  EXPECT_EQ(result.get().ending, Ending::cancelled);
  EXPECT_FALSE(alive(sleeper));
}

TEST_F(Process, AServiceKeepsItsServerUntilItGoes) {
  std::optional<Service> service(std::in_place, command(run_away));
  EXPECT_TRUE(service->result(Seconds(100))->ok());
  EXPECT_TRUE(alive(written_pid()));
  service.reset();
  EXPECT_FALSE(alive(written_pid()));
}

}  // namespace
}  // namespace culprit::process
