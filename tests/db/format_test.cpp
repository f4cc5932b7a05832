// Every release must open the databases of all earlier ones. fixtures/ holds one for each format version, and
// they never change. For a new version N, run db_tests with CULPRIT_WRITE_FIXTURE=.../fixtures/version-N.db.
#include <cstdlib>
#include <numeric>

#include "db/alerts.hpp"
#include "db/commits.hpp"
#include "db/history.hpp"
#include "db/internal/schema.hpp"
#include "db/outbox.hpp"
#include "db/sql.hpp"
#include "db/transfer.hpp"
#include "db/upkeep.hpp"
#include "db/values.hpp"
#include "store_fixture.hpp"

namespace culprit::db {
namespace {

using testing::_;
using testing::ElementsAre;
using testing::FieldsAre;

const Commit imported{"v0.9", "", "", second(500)};
const Commit parent{std::string(40, 'a'), "Add the copy", "Ada", second(1000), 0};
const Commit child{std::string(40, 'b'), "Widen the tile", "Ada", second(1000), 1};
const Alert alert{1,   AlertState::fixed, child.hash,  R"([{"case":"copy"}])", "{}", 1,
                  "c", second(3000),      second(4000)};

std::vector<Step> journal() {
  std::vector<double> samples(99);
  std::iota(samples.begin(), samples.end(), 1);
  Round round = round_of({run_of(parent.hash, samples, "memcpy"),
                          run_of(child.hash, {0.1}),
                          run_of(child.hash, {999}),
                          {.commit = "worktree", .is_private = true, .status = RunStatus::crashed}});
  round.time = second(2001);
  round.runs[1].environment = {"cuda-13.0", "nvcc 13.0", "580", R"({"clock":1980})"};
  round.runs[1].readings.push_back({"copy", "rate", "B/s", Better::higher, false, {3e12}});
  return {Build{{{child.hash, "cuda-13.0"}, 1}, "", false, Seconds(4.5), "logs/b.log", "main", second(2000)},
          round};
}

void fill(Database& database) {
  describe_commits(database, std::vector{child, parent});
  const Id job = find_or_add_job(database, {"bisect", "key", "{}", "culprit bisect a b", 7}).id;
  add_build(database, job, std::get<Build>(journal()[0]));
  add_round(database, job, std::get<Round>(journal()[1]));
  set_job_progress(database, job, R"({"runs":4})", 9.5);
  finish_job(database, job, JobState::done, R"({"schema":1})");
  std::ignore = find_or_add_job(database, {.kind = "compare", .key = "waiting", .state = JobState::queued});
  import_batch(database, {{imported}, {{{"H100", "Xeon"}, second(600), run_of(imported.hash, {2})}}});
  rename_case(database, "memcpy", "copy");
  set_dropped(database, {.run = 3}, true);
  add_alert(database, alert);
  mark_undelivered(database, add_notice(database, "webhook", "{}"), "status 503");
  set_value(database, "head", child.hash);
}

void expect_whole(const Database& database) {
  EXPECT_THAT(list_commits(database), ElementsAre(_, imported, parent, child));
  EXPECT_EQ(read_journal(database, 1), journal());
  const Job job = find_job(database, 1).value();
  EXPECT_THAT(static_cast<const NewJob&>(job),
              FieldsAre("bisect", "key", "{}", "culprit bisect a b", 7, JobState::done));
  EXPECT_THAT(std::tie(job.progress, job.seconds, job.result),
              FieldsAre(R"({"runs":4})", 9.5, R"({"schema":1})"));
  EXPECT_EQ(find_unfinished_job(database, "waiting").value().state, JobState::queued);
  EXPECT_THAT(History(database).points(list_series(database).at(1)),
              ElementsAre(FieldsAre(1, _, 2, 2, 2, 1), FieldsAre(2, _, 50, 50, 50, 1),
                          FieldsAre(3, _, 0.1, 0.1, 0.1, 1)));
  EXPECT_THAT(list_alerts(database), ElementsAre(alert));
  EXPECT_THAT(undelivered_notices(database), ElementsAre(FieldsAre(1, "webhook", "{}", _, 1, "status 503")));
  EXPECT_EQ(find_value(database, "head"), child.hash);
}

TEST(Format, ANewDatabaseHoldsAllThatAFixtureDoes) {
  const test::TempFolder folder;
  Database database = Database::open(folder / "culprit.db");
  fill(database);
  expect_whole(database);
  if (const char* file = std::getenv("CULPRIT_WRITE_FIXTURE")) back_up(database, file);
}

TEST(Format, EveryReleasedVersionOpensWholeAndTakesNewRuns) {
  for (std::size_t version = 1; version <= schema_migrations().size(); ++version) {
    const test::TempFolder folder;
    const auto file = folder / "culprit.db";
    std::filesystem::copy_file(
        std::filesystem::path(CULPRIT_DB_FIXTURES) / ("version-" + std::to_string(version) + ".db"), file);
    std::filesystem::permissions(file, std::filesystem::perms::owner_write,
                                 std::filesystem::perm_options::add);
    expect_whole(Database::open_read_only(file));

    Database database = Database::open(file);
    expect_whole(database);
    add_round(database, 2, round_of({run_of(child.hash, {1})}));
    SqlValue samples;
    run_sql(file, "SELECT count(*) FROM samples",
            {[](const auto&) {}, [&](const auto& row) { samples = row[0]; }});
    EXPECT_EQ(samples, SqlValue(104));
  }
}

}  // namespace
}  // namespace culprit::db
