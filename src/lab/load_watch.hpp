#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "lab/build_files.hpp"
#include "lab/executor.hpp"
#include "lab/run_task.hpp"
#include "lab/shared_copies.hpp"

namespace culprit::lab {

// Finds out whether a build's first run of a workload used the build's own code, or a copy of the project
// that all revisions share. The kernel says what was opened, and the dynamic loader and Python what they
// loaded.
class LoadWatch {
 public:
  // Both must outlive it.
  LoadWatch(const config::Config& config, const Suite& suite);

  // Changes the tasks of a round, if any of its runs is due to be watched. All are then watched, so that the
  // watching favours no revision.
  void prepare(const std::vector<RunRequest>& round, std::vector<RunTask>& tasks);

  // The caveats of the round that was prepared last. Throws if a run certainly used a shared copy.
  [[nodiscard]] std::set<std::string> judge(const std::vector<RunRequest>& round,
                                            const std::vector<RunTask>& tasks, const std::vector<Run>& runs);

 private:
  [[nodiscard]] bool is_due(const RunRequest& request) const;
  [[nodiscard]] Usage usage_of(const std::vector<RunRequest>& round, std::size_t place) const;
  [[nodiscard]] std::set<std::string> caveats_of(const RunRequest& request, const Usage& usage,
                                                 const process::Environment& environment,
                                                 bool must_be_own) const;

  const config::Config& config_;
  const Suite& suite_;
  std::filesystem::path clone_;
  std::map<std::filesystem::path, BuildFiles> builds_;  // of a round that is watched
  std::map<std::string, int> tries_;                    // by build and workload
};

}  // namespace culprit::lab
