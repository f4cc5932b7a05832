// `culprit daemon`, its queue, and `culprit jobs`.
#include <algorithm>
#include <csignal>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/interrupt.hpp"
#include "base/text.hpp"
#include "db/queue.hpp"
#include "process/service.hpp"
#include "watched_library.hpp"
#include "webhook_server.hpp"
#include "wording/json.hpp"

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Seconds patience{60};

class Daemon : public test::WatchedLibrary {
 protected:
  void start() {
    daemon_.reset();
    std::filesystem::remove(folder / "log");
    process::Command command{.arguments = process::shell("echo $$ >pid; exec \"$CULPRIT\" daemon 2>log"),
                             .folder = folder.path()};
    command.environment["CULPRIT"] = trim(run("command -v culprit").out);
    command.environment["CULPRIT_LOCK_DIR"] = folder / "locks";
    command.environment["no_proxy"] = "*";
    daemon_.emplace(command);
    wait_for_log("started");
  }

  void signal(int number) const { ::kill(std::stoi(read_file(folder / "pid")), number); }

  process::Result stop(int number) {
    signal(number);
    return daemon_->result(patience).value();
  }

  void wait_until(const std::function<bool()>& holds) const {
    for (const Stopwatch clock; !holds(); sleep_for(Seconds(0.05))) {
      if (clock.elapsed() > patience)
        throw Error("waited in vain. The log:\n" + test::text_of(folder / "log"));
    }
  }

  void wait_for_log(const std::string& words) const {
    wait_until([&] { return test::text_of(folder / "log").find(words) != std::string::npos; });
  }

  // The next run of this commit hangs. Returns once it has begun, after `meanwhile`.
  void hang_at(const std::string& commit, const std::function<void()>& meanwhile) const {
    write_file(folder / "hook",
               fmt::format("if [ $CULPRIT_COMMIT = {} ]; then rm \"$here/hook\"; sleep 600; fi\n", commit));
    meanwhile();
    wait_until([&] { return !std::filesystem::exists(folder / "hook"); });
  }

  long queue(const std::string& arguments) const {
    const auto done = in_folder("culprit bisect --queue --json " + arguments);
    EXPECT_EQ(done.code, 0) << done.err;
    return from_json<QueuedJob>(done.out).job;
  }

  std::string state_of(long job) const {
    const auto all = jobs();
    return std::ranges::find(all, job, &JobSummary::id)->state;
  }

  std::optional<std::string> culprit_of(long job) const {
    const auto shown = in_folder(fmt::format("culprit show {} --json", job)).out;
    return from_json<BisectResult>(shown).findings.at(0).commit();
  }

  // Nights are a day apart, and the last was long ago.
  void make_a_night_due(const std::string& more = "") const {
    auto database = db::Database::open(folder / "state" / "culprit.db");
    db::set_last_night(database, Time());
    configure(more + "nightly: {schedule: \"@every 24h\"}");
  }

 private:
  std::optional<process::Service> daemon_;
};

TEST_F(Daemon, KilledInANightlyAndInAQueuedBisectItFinishesBothAfterARestart) {
  const test::WebhookServer server(2);
  make_a_night_due(fmt::format("  webhook: {}/hook\n", server.url()));
  const auto older_culprit = slow_down("staging", "copy");
  ASSERT_EQ(night().code, 0);
  const auto culprit = slow_down("tile", "attention");

  hang_at(culprit, [&] { start(); });
  const long nightly = jobs().front().id, bisect = queue("main~14 main~7");
  stop(SIGKILL);
  EXPECT_EQ(state_of(bisect), "queued");

  hang_at(older_culprit, [&] { start(); });
  EXPECT_EQ(state_of(nightly), "done");
  EXPECT_EQ(state_of(bisect), "running");
  stop(SIGKILL);

  start();
  wait_for_log(fmt::format("job {} ended: Found", bisect));
  wait_until([&] { return !server.taken().empty(); });
  EXPECT_TRUE(stop(SIGTERM).ok());
  EXPECT_EQ(culprit_of(bisect), older_culprit);
  EXPECT_EQ(alerts().at(0).job, nightly);
  EXPECT_THAT(told(), ElementsAre("regression"));
  ASSERT_EQ(server.taken().size(), 1U);
  EXPECT_THAT(server.taken()[0].body, HasSubstr(culprit));
}

TEST_F(Daemon, SigtermLeavesTheJobToResumeOnTheCommitsThatWereQueued) {
  const auto culprit = slow_down("tile", "attention");
  const long job = queue("main~7 main");
  EXPECT_EQ(queue("main~7 main"), job);
  commit_harmless(10);

  hang_at(culprit, [&] { start(); });
  EXPECT_THAT(in_folder("culprit daemon").err, HasSubstr("another daemon is running"));
  EXPECT_TRUE(stop(SIGTERM).ok());
  EXPECT_EQ(state_of(job), "interrupted");

  start();
  wait_for_log("ended");
  EXPECT_EQ(culprit_of(job), culprit);
  EXPECT_EQ(jobs().size(), 1U);
}

TEST_F(Daemon, ACancelledJobEndsAtOnceAndTheQueueGoesOn) {
  const auto culprit = slow_down("tile", "attention");
  const long hanging = queue("main~7 main"), waiting = queue("main~6 main"), last = queue("main~5 main");
  hang_at(culprit, [&] { start(); });
  EXPECT_EQ(in_folder(fmt::format("culprit jobs cancel {} {}", waiting, hanging)).code, 0);
  wait_for_log(fmt::format("job {} ended", last));
  EXPECT_EQ(state_of(hanging), "cancelled");
  EXPECT_EQ(state_of(waiting), "cancelled");
  EXPECT_THAT(in_folder(fmt::format("culprit jobs cancel {}", last)).err, HasSubstr("has finished already"));
  EXPECT_THAT(in_folder("culprit jobs cancel 9x").err, HasSubstr("there is no job \"9x\""));
}

TEST_F(Daemon, AQueuedJobEndsEvenIfItsSettingsHaveChangedOrGone) {
  const auto culprit = slow_down("tile", "attention");
  std::filesystem::copy(folder / "config.yaml", folder / "other.yaml");
  const long changed = queue("main~7 main"), orphaned = queue("main~6 main --config other.yaml");
  configure("threshold: 5%");
  std::filesystem::remove(folder / "other.yaml");
  start();
  wait_for_log(fmt::format("job {} ended: Error", orphaned));
  EXPECT_EQ(culprit_of(changed), culprit);
  EXPECT_EQ(state_of(orphaned), "failed");
  EXPECT_EQ(jobs().size(), 2U);
}

TEST_F(Daemon, AQueuedJobThatFindsItsOwnGoodEndIsOneJob) {
  const auto culprit = slow_down("tile", "attention");
  const long job = queue("--since 2000-01-01 main");
  start();
  wait_for_log(fmt::format("job {} ended: Found", job));
  EXPECT_EQ(culprit_of(job), culprit);
  EXPECT_EQ(jobs().size(), 1U);
}

TEST_F(Daemon, TheLogSaysWhyANightFailed) {
  make_a_night_due();
  repository.git("branch -m trunk");
  start();
  wait_for_log("nightly ended");
  EXPECT_THAT(test::text_of(folder / "log"), HasSubstr("error: unknown revision \"main\""));
}

TEST_F(Daemon, SighupRereadsTheConfigAndKeepsTheOldOneIfTheNewIsBad) {
  start();
  configure("nightly: {schedule: \"61 2 * * *\"}");
  signal(SIGHUP);
  wait_for_log("\"61\" is no minute");
  make_a_night_due();
  signal(SIGHUP);
  wait_for_log("nightly ended: First night");
  EXPECT_TRUE(stop(SIGTERM).ok());
}

}  // namespace
}  // namespace culprit
