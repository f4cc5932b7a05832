// Each mistake gets one message with its cause and what to try, and exit code 2.
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "model/jobs.hpp"
#include "support/project.hpp"
#include "wording/json.hpp"

namespace culprit {
namespace {

using testing::HasSubstr;

class BadInput : public testing::Test, protected test::Project {
 protected:
  BadInput() {
    add_commits(3, [](int i) { return i < 2 ? "copy 1.00 ms" : "copy 2.00 ms"; });
  }

  // Returns the whole message.
  std::string expect_error(const std::string& arguments, const std::string& cause,
                           const std::string& hint) const {
    const auto done = run("CUDA_VISIBLE_DEVICES= culprit " + arguments + " --json");
    EXPECT_EQ(done.code, 2) << arguments;
    EXPECT_THAT(done.err, HasSubstr("error: "));
    const auto error = from_json<Failure>(done.out).error;
    EXPECT_THAT(error.message, HasSubstr(cause));
    EXPECT_THAT(error.hint, HasSubstr(hint));
    return error.message;
  }

  const std::string bisect = "bisect HEAD~2 HEAD ";
};

TEST_F(BadInput, Revisions) {
  expect_error("bisect v9 HEAD --run true", "v9", "");
  expect_error("bisect HEAD HEAD --run true", "the same commit", "older");
  expect_error("bisect HEAD HEAD~2 --run true", "wrong way round", "culprit bisect 'HEAD~2' HEAD");
  expect_error("bisect HEAD~2 HEAD@cuda-9 --run true", "unknown toolchain \"cuda-9\"", "toolchains:");
  repository.git("checkout -q --orphan other && git commit -qm Other");
  expect_error("bisect main other --run true", "share no history", "common ancestor");
}

TEST_F(BadInput, AnEndThatDoesNotBuildShowsTheEndOfItsLogAndWhereTheRestIs) {
  const auto message = expect_error(bisect + "--run true --build 'seq 100; echo no such header >&2; exit 3'",
                                    "does not build: the command exited with code 3", "build command");
  EXPECT_THAT(message, HasSubstr("| 100\n| no such header"));
  EXPECT_THAT(read_file(message.substr(message.rfind(": ") + 2)), testing::StartsWith("1\n2\n"));
}

TEST_F(BadInput, AFailedBuildIsNotHeldAgainstTheNextJob) {
  const auto flags = "--run 'cat timings' --build 'test -e $XDG_STATE_HOME/mended'";
  expect_error(bisect + flags, "does not build", "");
  EXPECT_EQ(run("touch ../state/mended; culprit " + bisect + flags).code, 0);
}

TEST_F(BadInput, AWorkloadThatFailsAtAnEnd) {
  expect_error(bisect + "--run 'echo oops; exit 1'", "it exited with code 1\n| oops", "run command");
  expect_error(bisect + "--run 'echo hello' --format lines", "lines", "");
}

TEST_F(BadInput, AMissingGpu) {
  expect_error(bisect + "--run 'echo no CUDA-capable device is detected; exit 1'", "no GPU is visible",
               "nvidia-smi");
  write_file(repository.path() / "config.yaml", "workloads: [{run: x, needs_gpu: true}]");
  expect_error(bisect, "needs a GPU", "nvidia-smi");
}

TEST_F(BadInput, AFilterThatMatchesNothingIsNotNoChange) {
  expect_error(bisect + "--run 'cat timings' --case 'scan*'", "no case matches \"scan*\"", "copy");
  expect_error(bisect + "--run 'cat timings' --metric bytes", "no metric matches \"bytes\"", "time");
  expect_error(bisect + "--run 'cat timings' --skip nowhere", "nowhere", "");
}

TEST_F(BadInput, FlagsAndConfig) {
  expect_error("bisekt", "unknown command", "--help");
  expect_error(bisect, "nothing to run", "--run");
  expect_error(bisect + "--run x --threshold lots", "--threshold: \"lots\" is not a percentage", "2%");
  expect_error(bisect + "--run x --fast", "--fast", "culprit bisect --help");
  expect_error(bisect + "--config none.yaml", "none.yaml: No such file", "");
  expect_error("show 7", "no job", "");
  write_file(repository.path() / "config.yaml", "treshold: 2\n");
  expect_error(bisect, "config.yaml:1: unknown key \"treshold\"", "threshold");
}

}  // namespace
}  // namespace culprit
