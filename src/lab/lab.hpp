// "Measure this revision": checkouts, builds and runs, with no opinion on what the numbers mean.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "git/repository.hpp"
#include "lab/builder.hpp"
#include "lab/case_names.hpp"
#include "lab/executor.hpp"
#include "lab/load_watch.hpp"
#include "lab/workload.hpp"

namespace culprit::lab {

struct RunRequest {
  Build build;
  std::size_t workload = 0;        // its place in the config
  std::vector<std::string> cases;  // the only ones that are needed; empty for all
  config::Variables env;           // set last, as they are
};

struct Round {
  Machine machine;
  std::vector<Run> runs;
  Conditions conditions;
};

using Wanted = std::function<bool(const BuildRequest&)>;

class Lab {
 public:
  // `config` must outlive the lab.
  Lab(const config::Config& config, const git::Repository& repository, const std::filesystem::path& state,
      std::unique_ptr<Executor> executor);

  [[nodiscard]] Build build(const BuildRequest& request);

  // Builds side by side, and hands each over as it ends, on the caller's thread. Now and then it asks
  // whether a build is `wanted`: one that is not is stopped, and never handed over.
  void build(const std::vector<BuildRequest>& requests, const std::function<void(const Build&)>& on_built,
             const Wanted& wanted = {});

  // Makes the runs in this order, with nothing between them. Throws if a workload's filter loses its cases,
  // or if a run uses a shared copy of the project in place of its build.
  [[nodiscard]] Round measure(const std::vector<RunRequest>& requests);

  // Where the output of a workload's last failed run at a revision is kept.
  [[nodiscard]] std::filesystem::path run_log(const Revision& revision, std::size_t workload) const;

  [[nodiscard]] std::string workload_hash(std::size_t workload) const;
  [[nodiscard]] Machine machine() { return executor_->machine(); }
  [[nodiscard]] Builder& builder() { return builder_; }

 private:
  [[nodiscard]] Round measure_once(const std::vector<RunRequest>& requests);
  [[nodiscard]] RunTask task_for(const RunRequest& request) const;
  [[nodiscard]] std::filesystem::path keep_log(const RunRequest& request, const RunTask& task,
                                               const RunOutput& output) const;

  const config::Config& config_;
  std::unique_ptr<Executor> executor_;
  Builder builder_;
  LoadWatch load_watch_;
  CaseNames case_names_;
  std::map<std::size_t, std::string> formats_;  // in which each workload last reported
};

}  // namespace culprit::lab
