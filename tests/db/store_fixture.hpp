#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "db/jobs.hpp"
#include "db/journal.hpp"
#include "support/temp_folder.hpp"

namespace culprit::db {

// Matches a callable that throws a db::Error whose message and hint hold these words.
inline auto refused_with(const std::string& message, const std::string& hint = {}) {
  using testing::HasSubstr;
  return testing::Throws<Error>(testing::AllOf(testing::Property(&Error::what, HasSubstr(message)),
                                               testing::Property(&Error::hint, HasSubstr(hint))));
}

inline Time second(long count) { return Time(std::chrono::seconds(count)); }

inline Run run_of(const std::string& commit, std::vector<double> samples, const std::string& name = "copy") {
  return {.commit = commit,
          .workload = "bench",
          .workload_hash = "w1",
          .readings = {{.case_name = name, .metric = "time", .unit = "s", .samples = std::move(samples)}}};
}

inline Round round_of(std::vector<Run> runs) {
  return {.testbed = {"H100", "Xeon"}, .runs = std::move(runs)};
}

// A new database with one running job.
struct Store {
  test::TempFolder folder;
  std::filesystem::path file = folder / "culprit.db";
  Database database = Database::open(file);
  Id job = find_or_add_job(database, {.kind = "bisect", .key = "first"}).id;

  void add(std::vector<Run> runs) { add_round(database, job, round_of(std::move(runs))); }
};

}  // namespace culprit::db
