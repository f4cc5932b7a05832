// The measurements of which a night is made. Each is a stage of its job, so each resumes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/comparison.hpp"
#include "engine/thresholds.hpp"

namespace culprit::watch {

// Two commits side by side. Unlike in `compare`, a broken one does not fail the job.
[[nodiscard]] inline engine::Comparison compare_commits(engine::Workspace& workspace, engine::Job& job,
                                                        const std::string& stage, const std::string& before,
                                                        const std::string& after, const Focus& focus = {}) {
  return engine::compare(workspace, job, {stage, focus, engine::BrokenEnds::give_up}, {before}, {after});
}

// A few runs of one commit, enough to know its level. It gives no `cases`.
[[nodiscard]] engine::Ends survey_commit(engine::Workspace& workspace, engine::Job& job,
                                         const std::string& stage, const std::string& commit);

// They point into `steps`.
[[nodiscard]] std::vector<const Run*> runs_of(const std::vector<Step>& steps, const std::string& commit);

[[nodiscard]] bool always_times_out(const std::vector<Step>& steps, const std::string& commit);

// The workloads that ran on the commit, in these steps, and never gave a reading.
[[nodiscard]] std::vector<std::string> failing_workloads(const std::vector<Step>& steps,
                                                         const std::string& commit);

}  // namespace culprit::watch
