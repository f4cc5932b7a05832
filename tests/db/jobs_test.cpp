#include <numeric>

#include "db/alerts.hpp"
#include "db/commits.hpp"
#include "db/outbox.hpp"
#include "db/values.hpp"
#include "store_fixture.hpp"

namespace culprit::db {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

TEST(Jobs, AreFoundAgainByKeyUntilTheyFinish) {
  Store store;
  const NewJob wanted{.kind = "compare", .key = "k", .request = "{}", .seed = ~std::uint64_t{0}};
  const Id id = find_or_add_job(store.database, wanted).id;
  set_job_progress(store.database, id, R"({"runs":4})", 1.5);
  EXPECT_TRUE(set_job_state(store.database, id, JobState::interrupted));

  const Job resumed = find_or_add_job(store.database, {.key = "k", .seed = 2});
  EXPECT_EQ(resumed.id, id);
  EXPECT_EQ(resumed.seed, wanted.seed);
  EXPECT_EQ(resumed.progress, R"({"runs":4})");
  EXPECT_EQ(resumed.seconds, 1.5);

  finish_job(store.database, id, JobState::done, "[1]");
  EXPECT_EQ(find_job(store.database, id)->result, "[1]");
  EXPECT_NE(find_or_add_job(store.database, wanted).id, id);
}

TEST(Jobs, ACancelledJobStaysCancelled) {
  Store store;
  const Job job = find_or_add_job(store.database, {.key = "k", .state = JobState::queued});
  EXPECT_FALSE(job.started);
  EXPECT_TRUE(set_job_state(store.database, job.id, JobState::running));
  EXPECT_TRUE(find_job(store.database, job.id)->started);
  EXPECT_TRUE(set_job_state(store.database, job.id, JobState::cancelled));
  EXPECT_FALSE(set_job_state(store.database, job.id, JobState::interrupted));
}

TEST(Jobs, AQueuedJobTakesTheKeyOfItsProcessUnlessItHasEvidence) {
  Store store;
  const Id id = find_or_add_job(store.database, {.key = "a", .request = "r", .state = JobState::queued}).id;
  EXPECT_EQ(find_or_add_job(store.database, {.key = "b", .request = "r"}).id, id);
  add_round(store.database, id, round_of({run_of("a", {1})}));
  EXPECT_NE(find_or_add_job(store.database, {.key = "c", .request = "r"}).id, id);
}

TEST(Jobs, AreListedNewestFirstByKindAndState) {
  Store store;
  const Id queued = find_or_add_job(store.database, {.kind = "nightly", .state = JobState::queued}).id;
  const auto job = [](Id id) { return Field(&Job::id, id); };
  EXPECT_THAT(list_jobs(store.database), ElementsAre(job(queued), job(store.job)));
  EXPECT_THAT(list_jobs(store.database, {.limit = 1}), ElementsAre(job(queued)));
  EXPECT_THAT(list_jobs(store.database, {.kind = "bisect"}), ElementsAre(job(store.job)));
  EXPECT_THAT(list_jobs(store.database, {.states = {JobState::done, JobState::queued}}),
              ElementsAre(job(queued)));
}

TEST(Journal, ReplaysEveryStepInOrderAndEverySampleExactly) {
  Store store;
  std::vector<double> many(1000);
  std::iota(many.begin(), many.end(), 0.1);
  Run full = run_of("a", many, "z'; DROP TABLE runs; --\xff");
  full.readings.push_back({"a", "bytes", "B", Better::higher, false, {9007199254740991.0, 0, 5e-324}});
  full.environment = {"cuda-13.0", "nvcc 13.0", "580", R"({"clock":1980})"};
  full.phase = "confirm";
  full.copy = 2;
  const Run failed{.commit = "b", .is_private = true, .status = RunStatus::timed_out, .seconds = 0.3};
  const Build build{.stage = "revert", .commit = "b", .ok = false, .seconds = 2.5, .log = "/logs/b"};
  const Round first = round_of({full, failed});
  const Round last = round_of({run_of("a", {1.0 / 3})});

  add_round(store.database, store.job, first);
  add_build(store.database, store.job, build);
  add_round(store.database, find_or_add_job(store.database, {.key = "other"}).id, first);
  add_round(store.database, store.job, last);

  EXPECT_THAT(read_journal(Database::open_read_only(store.file), store.job),
              ElementsAre(Step(first), Step(build), Step(last)));
}

TEST(Journal, ARoundThatFailsHalfWayLeavesNothing) {
  Store store;
  Run twice = run_of("b", {1});
  twice.readings.push_back(twice.readings.front());
  EXPECT_THROW(store.add({run_of("a", {1}), twice}), Error);
  EXPECT_THAT(read_journal(store.database, store.job), IsEmpty());
}

TEST(Commits, AreOrderedByTimeAndDepth) {
  Store store;
  store.add({run_of("child", {1})});
  const Commit child{"child", "Widen the tile", "Ada", second(10), 8};
  const Commit parent{.hash = "parent", .time = second(10), .depth = 7};
  const Commit old{.hash = "old", .time = second(5), .depth = 9};
  const Commit backdated{.hash = "backdated", .time = second(4), .depth = 6'000'009};
  describe_commits(store.database, std::vector{backdated, child, parent, old});
  EXPECT_THAT(list_commits(store.database), ElementsAre(old, parent, child, backdated));
  EXPECT_EQ(find_commit(store.database, "child"), child);
}

TEST(Alerts, AreKeptUntilACommitClosesThem) {
  Store store;
  Alert alert{.commit = "a", .cases = R"([{"case":"copy"}])", .job = store.job};
  alert.id = add_alert(store.database, alert);
  EXPECT_THAT(list_alerts(store.database, AlertState::open), ElementsAre(alert));

  alert.state = AlertState::fixed;
  alert.closing_commit = "b";
  update_alert(store.database, alert);
  EXPECT_THAT(list_alerts(store.database, AlertState::open), IsEmpty());
  EXPECT_EQ(find_alert(store.database, alert.id)->closing_commit, "b");
  EXPECT_THAT([&] { update_alert(store.database, {.id = 9}); }, refused_with("no alert 9"));
}

TEST(Outbox, KeepsANoticeUntilItIsDelivered) {
  Store store;
  const Id id = add_notice(store.database, "webhook", "{}");
  mark_undelivered(store.database, id, "status 503");
  EXPECT_THAT(undelivered_notices(store.database),
              ElementsAre(testing::FieldsAre(id, "webhook", "{}", testing::_, 1, "status 503")));
  mark_delivered(store.database, id);
  EXPECT_THAT(undelivered_notices(store.database), IsEmpty());
}

TEST(Database, WorkThatThrowsIsUndoneAsAWhole) {
  Store store;
  set_value(store.database, "head", "a");
  const auto night = [&] {
    set_value(store.database, "head", "b");
    add_notice(store.database, "command", "{}");
    throw std::runtime_error("interrupted");
  };
  EXPECT_THROW(store.database.atomically(night), std::runtime_error);
  EXPECT_EQ(find_value(store.database, "head"), "a");
  EXPECT_THAT(undelivered_notices(store.database), IsEmpty());
  EXPECT_FALSE(find_value(store.database, "anchor"));
}

}  // namespace
}  // namespace culprit::db
