#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "config/config.hpp"
#include "lab/build_files.hpp"
#include "lab/builder.hpp"
#include "lab/run_task.hpp"
#include "lab/shared_copies.hpp"
#include "lab/workload.hpp"

namespace culprit::lab {

// Leaves in a new build's folder what it was made from, and by that file's date, when.
void mark_as_built(const HeldBuild& build);

// The commit in whose checkout a build was made. With build.paths, others share it.
[[nodiscard]] std::string built_from(const HeldBuild& build);

// Finds out whether a build's first run of a workload used the build's own code, or a copy of the project
// that all revisions share. The kernel says what was opened, and the dynamic loader and Python what they
// loaded.
class LoadWatch {
 public:
  struct Subject {
    const HeldBuild& build;
    const config::Workload& workload;
  };

  // Both must outlive it.
  LoadWatch(const config::Config& config, const Suite& suite);

  // Changes the tasks of a round, if any of its runs is due to be watched. All are then watched, so that the
  // watching favours no revision.
  void prepare(const std::vector<Subject>& round, std::vector<RunTask>& tasks);

  // The caveats of the round that was prepared last. Throws if a run certainly used a shared copy.
  [[nodiscard]] std::set<std::string> judge(const std::vector<Subject>& round,
                                            const std::vector<RunTask>& tasks, const std::vector<Run>& runs);

 private:
  using Key = std::tuple<std::filesystem::path, std::string, std::string>;

  [[nodiscard]] static Key key_of(const Subject& subject);
  [[nodiscard]] bool is_due(const Subject& subject) const;
  [[nodiscard]] Usage usage_of(const HeldBuild& build, const std::filesystem::path& records) const;
  [[nodiscard]] std::set<std::string> caveats_of(const Subject& subject, const Usage& usage,
                                                 const process::Environment& environment,
                                                 bool must_be_own) const;

  const config::Config& config_;
  const Suite& suite_;
  std::filesystem::path clone_;
  std::map<std::filesystem::path, BuildFiles> builds_;  // of a round that is watched
  std::map<Key, int> tries_;
};

}  // namespace culprit::lab
