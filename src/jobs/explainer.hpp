#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "jobs/job.hpp"
#include "jobs/traced_run.hpp"

namespace culprit::gpu {
struct Cause;
}

namespace culprit::jobs {

// Traces two revisions of a job and says what differs. Whatever goes wrong in that becomes a caveat.
class Explainer {
 public:
  struct Account {
    std::vector<report::Explanation> explanations;
    std::vector<report::TraceSummary> traces;  // none if no GPU work was traced
  };

  Explainer(Job& job, std::vector<std::string>& caveats);

  // Explains the first few of `cases` whose time or rate moved, the slower ones first. A faster one is
  // explained in reverse: as the slowdown from `after` back to `before`.
  [[nodiscard]] Account explain(const report::Revision& before, const report::Revision& after,
                                std::vector<report::CaseChange> cases, std::size_t most_cases);

  // Traces every workload, with nothing to explain.
  [[nodiscard]] Account survey(const report::Revision& before, const report::Revision& after);

 private:
  // One traced run of each revision, and the cases to explain from the two.
  struct Task {
    std::size_t workload = 0;
    std::vector<std::string> filter;
    std::vector<report::CaseChange> cases;
  };
  struct Pair {
    const report::Revision& before;
    const report::Revision& after;
  };

  [[nodiscard]] Account perform(const Pair& pair, const std::vector<Task>& tasks);
  void perform(const Pair& pair, const Task& task, Account& account);
  [[nodiscard]] bool has_gpu_work(const TracedRun& run);
  [[nodiscard]] report::Explanation diagnose(const report::CaseChange& change, const TracedRun& fast,
                                             const TracedRun& slow);
  void look_inside(const TracedRun& fast, const TracedRun& slow, const gpu::Cause& cause,
                   report::Cause& described);
  void remark(const std::string& sentence);

  Job& job_;
  std::vector<std::string>& caveats_;
  std::optional<std::filesystem::path> tracer_;
  std::set<std::size_t> barren_workloads_;  // tracing them gave nothing, and would again
};

}  // namespace culprit::jobs
