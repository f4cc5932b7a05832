#include <cmath>
#include <numeric>

#include "db/alerts.hpp"
#include "db/build_spreads.hpp"
#include "db/commits.hpp"
#include "db/outbox.hpp"
#include "db/queue.hpp"
#include "db/watches.hpp"
#include "store_fixture.hpp"

namespace culprit::db {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::FieldsAre;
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
  culprit::Run full = run_of("a", many, "z'; DROP TABLE runs; --\xff");
  full.readings.push_back({"a", "bytes", "B", Better::higher, false, {9007199254740991.0, 0, 5e-324}});
  full.environment = {"cuda-13.0", "nvcc 13.0", "580", R"({"clock":1980})"};
  full.phase = "confirm";
  full.copy = 2;
  const culprit::Run failed{
      .commit = "b", .is_private = true, .status = RunStatus::timed_out, .seconds = 0.3};
  const Build build{{{"b"}}, "failed", false, Seconds(2.5), "/logs/b", "revert"};
  const Round first = round_of({full, failed});
  const Round last = round_of({run_of("a", {1.0 / 3})});

  add_round(store.database, store.job, first);
  add_build(store.database, store.job, build);
  add_round(store.database, find_or_add_job(store.database, {.key = "other"}).id, first);
  add_round(store.database, store.job, last);

  EXPECT_THAT(read_journal(Database::open_read_only(store.file), store.job),
              ElementsAre(Step(first), Step(build), Step(last)));
}

TEST(Journal, KeepsARunsNotesInOrderButNotItsRemarks) {
  Store store;
  culprit::Run run = run_of("a", {1});
  run.notes = {{"", "checksum 7", Note::Kind::unread},
               {"scan", "scan was skipped.", Note::Kind::remark},
               {"sort", "sort failed: illegal address.", Note::Kind::failed},
               {"copy", "0.001", Note::Kind::rounded}};
  store.add({run});
  EXPECT_THAT(std::get<Round>(read_journal(store.database, store.job).at(0)).runs.at(0).notes,
              ElementsAre(run.notes[0], run.notes[2], run.notes[3]));
}

TEST(Journal, EachStageKeepsItsLatestPriors) {
  Store store;
  const Priors priors{{{0, 4}, 1.0 / 3}, {{4, 9}, 2.0 / 3}};
  set_priors(store.database, store.job, "", {{{1, 2}, 1}});
  set_priors(store.database, store.job, "", priors);
  set_priors(store.database, store.job, "submodule", {});
  EXPECT_EQ(priors_of(store.database, store.job, ""), priors);
  EXPECT_THAT(priors_of(store.database, store.job, "submodule"), IsEmpty());
}

TEST(BuildSpreads, AJobSeesTheLargestOfTheLatestJobBeforeIt) {
  Store store;
  const Id next = find_or_add_job(store.database, {.key = "next"}).id;
  add_build_spread(store.database, store.job, {"bench", "copy", "time", 0.5});
  add_build_spread(store.database, store.job, {"bench", "scan", "time", 0.25});
  for (const double spread : {0.01, 0.03, 0.02})
    add_build_spread(store.database, next, {"bench", "copy", "time", spread});
  const auto is = [](const char* name, double spread) { return FieldsAre("bench", name, "time", spread); };
  EXPECT_THAT(build_spreads_before(store.database, store.job), IsEmpty());
  EXPECT_THAT(build_spreads_before(store.database, next), ElementsAre(is("copy", 0.5), is("scan", 0.25)));
  EXPECT_THAT(build_spreads_before(store.database, next + 1),
              ElementsAre(is("copy", 0.03), is("scan", 0.25)));
}

TEST(Queue, HoldsEachUnfinishedJobOnceInTheOrderOfQueuing) {
  Store store;
  const Id newer = find_or_add_job(store.database, {.key = "newer"}).id;
  add_to_queue(store.database, {newer, {"bisect", "", "caf\xe9"}, "/srv"});
  add_to_queue(store.database, {store.job, {"first"}, "/"});
  add_to_queue(store.database, {newer, {"again"}, "/"});
  EXPECT_THAT(list_queue(store.database),
              ElementsAre(FieldsAre(newer, ElementsAre("bisect", "", "caf\xe9"), "/srv"),
                          Field(&QueueEntry::job, store.job)));
  set_job_state(store.database, store.job, JobState::cancelled);
  remove_from_queue(store.database, newer);
  EXPECT_THAT(list_queue(store.database), IsEmpty());
  add_to_queue(store.database, {newer, {"again"}, "/"});
  EXPECT_THAT(list_queue(store.database), ElementsAre(FieldsAre(newer, ElementsAre("again"), "/")));
}

TEST(Watches, EachReplacesAllThatItsOwnBranchHad) {
  Store store;
  const CaseName copy{"bench", "copy", "time", "s"};
  for (const char* branch : {"main", "side"})
    set_watch(store.database, {.branch = branch, .anchors = {{"a", 1, "a", {copy}}}, .heads = {"a", "b"}});
  set_watch(store.database, {.branch = "main",
                             .levels = {{copy, "w", false, 1.0 / 3, std::nan("")}},
                             .heads = {"c"},
                             .unsure = true});
  const Watch main = watch_of(store.database, "main");
  EXPECT_THAT(main.levels, ElementsAre(FieldsAre(copy, "w", false, 1.0 / 3, 0)));
  EXPECT_THAT(main.heads, ElementsAre("c"));
  EXPECT_THAT(main.anchors, IsEmpty());
  EXPECT_TRUE(main.unsure);
  EXPECT_FALSE(main.tonight);
  EXPECT_THAT(watch_of(store.database, "side").anchors,
              ElementsAre(FieldsAre("a", 1, "a", ElementsAre(copy))));
  EXPECT_EQ(watch_of(store.database, "new").branch, "new");
}

TEST(Journal, ARoundThatFailsHalfWayLeavesNothing) {
  Store store;
  culprit::Run twice = run_of("b", {1});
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
  TrackedAlert tracked{
      {.commit = "a", .cases = {{.name = "copy"}}, .job = store.job}, false, {{.name = "scan"}}};
  store_alert(store.database, tracked);
  const auto stored = list_alerts(store.database, AlertState::open).at(0);
  EXPECT_THAT(stored, FieldsAre(testing::_, false, tracked.told));
  EXPECT_THAT(std::tie(stored.alert.id, stored.alert.commit, stored.alert.cases, stored.alert.opened),
              FieldsAre(1, "a", tracked.alert.cases, tracked.alert.opened));

  tracked.alert.state = AlertState::fixed;
  tracked.alert.fixed_by = "b";
  store_alert(store.database, tracked);
  EXPECT_THAT(list_alerts(store.database, AlertState::open), IsEmpty());
  EXPECT_EQ(list_alerts(store.database).at(0).alert.fixed_by, "b");
}

TEST(Alerts, OneThatWasAcceptedDuringANightStaysSo) {
  Store store;
  TrackedAlert tonight;
  store_alert(store.database, tonight);
  TrackedAlert accepted = tonight;
  accepted.alert.state = AlertState::accepted;
  store_alert(store.database, accepted);
  store_alert(store.database, tonight);
  EXPECT_EQ(tonight.alert.state, AlertState::accepted);
  EXPECT_THAT(list_alerts(store.database, AlertState::open), IsEmpty());
}

TEST(Outbox, KeepsANoticeUntilItIsDelivered) {
  Store store;
  const Id id = add_notice(store.database, "webhook", "{}");
  mark_undelivered(store.database, id, "status 503");
  EXPECT_THAT(undelivered_notices(store.database),
              ElementsAre(FieldsAre(id, "webhook", "{}", 1, "status 503")));
  mark_delivered(store.database, id);
  EXPECT_THAT(undelivered_notices(store.database), IsEmpty());
}

TEST(Database, WorkThatThrowsIsUndoneAsAWhole) {
  Store store;
  set_forge(store.database, "a");
  const auto night = [&] {
    set_forge(store.database, "b");
    add_notice(store.database, "command", "{}");
    throw std::runtime_error("interrupted");
  };
  EXPECT_THROW(store.database.atomically(night), std::runtime_error);
  EXPECT_EQ(forge_of(store.database), "a");
  EXPECT_THAT(undelivered_notices(store.database), IsEmpty());
}

}  // namespace
}  // namespace culprit::db
