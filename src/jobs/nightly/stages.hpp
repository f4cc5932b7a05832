// The measurements of which a night is made. Each is a stage of its job, so each resumes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jobs/changes.hpp"
#include "jobs/job.hpp"

namespace culprit::jobs {

struct Measured {
  struct Broken {
    std::string commit;
    Error error;
  };

  Changes cases;
  Changes suspicious;  // unsure, but they look slower
  std::vector<std::string> caveats;
  std::optional<Broken> broken;  // a revision that does not build, or of which no workload runs
  bool finished = true;          // false if the budget ended it
};

// Two commits side by side. Unlike in `compare`, a broken one does not fail the job.
[[nodiscard]] Measured compare_commits(Job& job, const std::string& stage, const std::string& before,
                                       const std::string& after, const Focus& focus = {});

// A few runs of one commit, enough to know its level. It gives no `cases`.
[[nodiscard]] Measured survey_commit(Job& job, const std::string& stage, const std::string& commit);

// All that these stages have done so far.
[[nodiscard]] std::vector<db::Step> steps_of(const Job& job, const std::set<std::string>& stages);

// They point into `steps`.
[[nodiscard]] std::vector<const db::Run*> runs_of(const std::vector<db::Step>& steps,
                                                  const std::string& commit);

[[nodiscard]] bool always_times_out(const std::vector<db::Step>& steps, const std::string& commit);

// The workloads that ran on the commit, in these steps, and never gave a reading.
[[nodiscard]] std::vector<std::string> failing_workloads(const std::vector<db::Step>& steps,
                                                         const std::string& commit);

}  // namespace culprit::jobs
