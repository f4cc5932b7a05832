#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/run.hpp"

namespace culprit::engine {

// What has worked in a job so far. A failure is held against a commit only if something that worked before
// it still works after it: otherwise it is the machine that has failed.
class KnownGood {
 public:
  void see(const Build& build);
  void see(const Round& round);

  // How many builds have failed since one was last made.
  [[nodiscard]] std::size_t doubted_builds() const { return doubted_builds_; }

  // A revision that has built.
  [[nodiscard]] const std::optional<Revision>& for_builds() const { return built_; }

  // Whether a run gave nothing, or no timings of a workload that has reported some.
  [[nodiscard]] bool has_failed(const Run& run) const;

  // The places in the round of each workload's last run, where that failed.
  [[nodiscard]] std::vector<std::size_t> doubted_runs(const Round& round) const;

  // The last builds on which a workload has worked, newest first.
  [[nodiscard]] const std::deque<BuildRequest>& for_workload(const std::string& name) { return ran_[name]; }

 private:
  std::size_t doubted_builds_ = 0;
  std::optional<Revision> built_;
  std::map<std::string, std::deque<BuildRequest>> ran_;
  std::set<std::string> reporting_;  // workloads
};

}  // namespace culprit::engine
