#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "lab/environment.hpp"
#include "lab/host.hpp"
#include "lab/slurm/batch_job.hpp"

namespace culprit::lab {
namespace {

namespace fs = std::filesystem;

constexpr int most_tries = 3;

// Leaves out the environment, which differs from one login to the next.
std::string identity_of(const process::Command& command) {
  return hash_of({command.folder, join(command.arguments, " ")});
}

class SlurmHost : public Host {
 public:
  SlurmHost(const config::Config& config, Tell tell)
      : options_(config.slurm),
        folder_(config::state_folder(config) / "slurm"),
        environment_(inherited_environment(config)),
        tell_(std::move(tell)) {
    if (!process::find_program("sbatch")) {
      throw Error("executor: slurm needs sbatch, which is not on the PATH",
                  "run Culprit on a node that submits jobs");
    }
    make_folders(folder_);
  }

  process::Result build(const process::Command& command, const std::stop_token& cancel) override {
    slurm::BatchJob job(folder_ / identity_of(command), environment_);
    const auto reply = await(job, {.build = command}, options_.build, cancel);
    return reply ? reply->build : process::Result{.ending = process::Ending::cancelled};
  }

  bool is_under_way(const process::Command& command) override {
    return slurm::BatchJob::was_submitted(folder_ / identity_of(command));
  }

  RoundOutput measure(const std::vector<RunTask>& tasks) override {
    std::vector<std::string> identity{options_.run};
    for (const auto& task : tasks) identity.push_back(identity_of(task.command));
    // Two jobs may want the same round, and each must have its own runs.
    const auto alone = FileLock::lock(folder_ / "round.lock", FileLock::Mode::exclusive);
    for (int tries = 1;; ++tries) {
      slurm::BatchJob job(folder_ / hash_of(identity), environment_);
      if (auto reply = await(job, {.runs = tasks}, options_.run, {})) {
        const auto& [gpu, cpu, driver, kernel] = reply->round.machine;
        write_file(machine_file(), fmt::format("{}\n{}\n{}\n{}\n", gpu, cpu, driver, kernel));
        return std::move(reply->round);
      }
      if (tries < most_tries) continue;
      throw Error(fmt::format("Slurm lost a round of runs {} times\n{}", tries, job.last_words()),
                  "the nodes must see this program and the state folder at the same paths");
    }
  }

  // The machine of the last round, so that starting a job needs no place in the GPU queue.
  Machine machine() override {
    if (!fs::exists(machine_file())) return measure({}).machine;
    const auto text = read_file(machine_file());
    const auto lines = split_lines(text);
    return {std::string(lines.at(0)), std::string(lines.at(1)), std::string(lines.at(2)),
            lines.size() > 3 ? std::string(lines[3]) : ""};
  }

 private:
  std::optional<slurm::Reply> await(slurm::BatchJob& job, const slurm::Task& task, const std::string& options,
                                    const std::stop_token& cancel) const {
    job.submit(task, options);
    auto reply = job.wait(cancel);
    if (reply && !reply->error.empty()) throw Error("on a Slurm node: " + reply->error, reply->hint);
    if (!reply && !cancel.stop_requested())
      tell_("A Slurm job ended without its result. " + job.last_words());
    return reply;
  }

  [[nodiscard]] fs::path machine_file() const { return folder_ / ("machine-" + hash_of({options_.run})); }

  config::Slurm options_;
  fs::path folder_;
  process::Environment environment_;
  Tell tell_;
};

}  // namespace

std::unique_ptr<Host> slurm_host(const config::Config& config, Tell tell) {
  return std::make_unique<SlurmHost>(config, std::move(tell));
}

}  // namespace culprit::lab
