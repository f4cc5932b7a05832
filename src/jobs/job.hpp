#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/file_lock.hpp"
#include "db/jobs.hpp"
#include "db/journal.hpp"
#include "jobs/case_name.hpp"
#include "jobs/case_watch.hpp"
#include "jobs/witnesses.hpp"
#include "jobs/workspace.hpp"
#include "report/json.hpp"

namespace culprit::jobs {

// The key of a job: what it is asked, and every setting that its evidence depends on.
[[nodiscard]] std::string job_key(Workspace& workspace, const std::string& kind,
                                  std::vector<std::string> question);

// Whoever works on a job holds this lock, so a running job whose lock is free has died.
[[nodiscard]] std::filesystem::path job_lock_file(const std::filesystem::path& state, const std::string& key);

// A stored job that this process is working on. All that it builds and runs goes into its journal at once.
// Unless it finishes or fails, it is left interrupted, and the same question takes it up again.
class Job {
 public:
  // Throws if another process is working on it.
  Job(Workspace& workspace, const std::string& kind, const std::vector<std::string>& question);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  [[nodiscard]] Workspace& workspace() const { return workspace_; }
  [[nodiscard]] db::Id id() const { return stored_.id; }
  [[nodiscard]] std::uint64_t seed() const { return stored_.seed; }

  // What one stage did before this process took the job up.
  [[nodiscard]] std::vector<db::Step> earlier_steps(const std::string& stage) const;

  // In the stages that `work` starts, only these cases count. Returns what `work` does.
  auto with_focus(Focus focus, const auto& work) {
    struct Restore {
      Focus& focus;
      Focus before;
      ~Restore() { focus = std::move(before); }
    } restore{focus_, std::exchange(focus_, std::move(focus))};
    return work();
  }
  [[nodiscard]] const Focus& focus() const { return focus_; }

  // Builds side by side, and hands each over as it ends.
  void build(const std::string& stage, const std::vector<lab::BuildRequest>& requests,
             const std::function<void(const db::Build&)>& on_built, const lab::Wanted& wanted = {});

  // A build that worked before. If the cache has lost it, it is made again.
  [[nodiscard]] lab::Build rebuilt(const std::string& stage, const lab::BuildRequest& request);

  // Whether this job has made the build, and not merely found it kept.
  [[nodiscard]] bool has_made(const lab::BuildRequest& request) const { return made_.contains(request); }

  // If the last builds have failed, builds a revision again that has built. Throws if that fails too.
  void vouch_for_builds();

  // Throws, and stores nothing, if a run fails and the workload no longer works where it did before.
  [[nodiscard]] db::Round measure(const std::string& stage, const std::string& phase,
                                  const std::vector<lab::RunRequest>& requests);

  // A run whose timings are no evidence, such as a traced one. The journal keeps its cost, and no reading.
  [[nodiscard]] lab::Run run_aside(const std::string& stage, const lab::RunRequest& request);

  // Why a revision's build, or a run of one of its workloads, failed: with the end of the log, and its path.
  [[nodiscard]] Error build_error(const report::Revision& revision) const;
  [[nodiscard]] Error run_error(const report::Revision& revision, std::size_t workload) const;

  // The budget is for each time that the job is taken up. Negative once it is spent.
  [[nodiscard]] std::optional<Seconds> budget_left() const;
  [[nodiscard]] bool out_of_budget() const { return budget_left() && budget_left()->count() <= 0; }

  [[nodiscard]] report::Cost cost() const;

  // What the runs' output gave reason to say, such as a skipped case.
  [[nodiscard]] std::vector<std::string> caveats() const;

  void set_progress(std::string json) { stored_.progress = std::move(json); }

  // Stores the progress and the time spent. Throws if somebody has cancelled the job.
  void checkpoint();

  // Completes a result with the job's number, testbed, caveats and cost, and stores it.
  // A job that is not `finished`, as when its budget ran out, can be taken up again.
  template <typename Result>
  void conclude(Result& result, bool finished) {
    vouch_for_builds();
    result.job = id();
    result.testbed = workspace_.lab.machine().name();
    for (auto& caveat : caveats()) result.caveats.push_back(std::move(caveat));
    result.cost = cost();
    end(finished ? db::JobState::done : db::JobState::interrupted, report::to_json(result));
  }

  // Stores the error and throws it. A failed job is not resumed.
  [[noreturn]] void fail(const Error& error);

 private:
  // Anything may fail once the state folder is deleted, and it is the database that says why.
  template <typename Work>
  std::invoke_result_t<Work> in_lab(const Work& work) {
    try {
      return work();
    } catch (const std::runtime_error&) {
      store_progress();
      throw;
    }
  }

  db::Build store(const std::string& stage, const lab::Build& build);
  void vouch_for_runs(const lab::RunRequest& failed);
  [[nodiscard]] Error no_longer_builds(const lab::Build& build);
  void recall(const db::Step& step);
  void store_progress();
  void count(const db::Step& step);
  void end(db::JobState state, const std::string& result_json);

  Workspace& workspace_;
  std::string key_;
  FileLock lock_;
  db::Job stored_;
  Stopwatch clock_;
  std::vector<db::Step> earlier_;
  report::Cost cost_;
  std::set<std::string> notes_;
  CaseWatch watch_{workspace_.config};
  Witnesses witnesses_;
  std::map<lab::Revision, lab::Build> failed_builds_;
  std::map<std::pair<lab::Revision, std::size_t>, lab::Run> failed_runs_;  // by revision and workload
  std::vector<lab::Build> newest_builds_;  // held until they have run, however small the cache
  std::vector<lab::Build> wanted_again_;   // held to the end, so that none is made a third time
  std::set<lab::BuildRequest> made_;
  std::vector<lab::CompilerCache::Use> compiler_cache_uses_;
  Focus focus_;
  bool ended_ = false;
};

}  // namespace culprit::jobs
