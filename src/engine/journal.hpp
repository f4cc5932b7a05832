#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "db/database.hpp"
#include "model/results.hpp"
#include "model/run.hpp"

namespace culprit::engine {

// All that a job has built and run, over all its resumes. Each step is stored at once.
class Journal {
 public:
  // `database` must outlive the journal.
  Journal(db::Database& database, db::Id job);

  void add(const Build& build);
  void add(const Round& round);

  void add_probes(long count, Seconds elapsed);

  // Takes back the builds that have failed since one was last made, as the machine may be to blame.
  void forget_doubted_builds();

  // What was done before this process took the job up: in all, and by one stage.
  [[nodiscard]] const std::vector<Step>& earlier_steps() const { return earlier_; }
  [[nodiscard]] std::vector<Step> earlier_steps(const std::string& stage) const;

  // All that these stages have done so far.
  [[nodiscard]] std::vector<Step> steps_of(const std::set<std::string>& stages) const;

  // The job that made a build, if that is known: this one, or one that left it in the cache.
  [[nodiscard]] std::optional<db::Id> maker_of(const BuildRequest& request) const;

  // For runs that were made, disturbed and made again. Only their number is kept.
  void count_discarded(long runs) { cost_.runs += runs; }

  // Its `seconds` are left to the job.
  [[nodiscard]] const Cost& cost() const { return cost_; }

 private:
  void count(const Build& build);
  void count(const Round& round);

  db::Database& database_;
  db::Id job_;
  std::vector<Step> earlier_;
  std::set<BuildRequest> made_;
  Cost cost_;
};

}  // namespace culprit::engine
