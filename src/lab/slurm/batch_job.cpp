#include "lab/slurm/batch_job.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/text.hpp"

namespace culprit::lab::slurm {
namespace {

namespace fs = std::filesystem;

constexpr Seconds reply_pause{0.05};

// squeue loads a cluster's controller, so it is asked less and less often.
constexpr Seconds first_queue_pause{1};
constexpr Seconds longest_queue_pause{30};

// How long a cancelled job may take to die: Slurm's own KillWait is 30 s by default.
constexpr Seconds dying_time{45};

}  // namespace

BatchJob::BatchJob(fs::path folder, process::Environment environment)
    : folder_(std::move(folder)),
      environment_(std::move(environment)),
      name_("culprit-" + hash_of({folder_}).substr(0, 12)) {}

BatchJob::~BatchJob() {
  try {
    const InterruptShield shield;
    if (!replied_ && was_submitted(folder_) && call("scancel --name=" + name_).ok()) {
      for (const Stopwatch waited; !has_left_the_queue() && waited.elapsed() < dying_time;)
        sleep_for(first_queue_pause / 4);
    }
    remove_folder(folder_);
  } catch (const Error&) {
    // A folder that stays is taken up by the next job with the same task.
  }
}

bool BatchJob::was_submitted(const fs::path& folder) { return fs::exists(folder / "task"); }

void BatchJob::submit(const Task& task, const std::string& options) {
  if (was_submitted(folder_)) return;
  make_folders(folder_);
  fs::permissions(folder_, fs::perms::owner_all);  // the task holds the whole environment
  write_task(folder_, task);
  // Slurm would requeue a pre-empted job into a half-built checkout. We start it over ourselves.
  const auto worker = fmt::format("exec {} work .", shell_quote(process::own_program().string()));
  const auto submitted =
      call(fmt::format("sbatch {} --job-name={} --nodes=1 --ntasks=1 --no-requeue --output=log --wrap={}",
                       options, name_, shell_quote(worker)));
  if (submitted.ok()) return;
  throw Error(fmt::format("Slurm did not take a job: {}", trim(submitted.err)),
              "check the sbatch options under slurm: in the config, and that sbatch works from here");
}

std::optional<Reply> BatchJob::wait(const std::stop_token& cancel) {
  Stopwatch since_asking;
  for (auto pause = first_queue_pause; !cancel.stop_requested(); sleep_for(reply_pause)) {
    bool gone = false;
    if (since_asking.elapsed() > pause) {
      gone = has_left_the_queue();
      since_asking = {};
      pause = std::min(1.5 * pause, longest_queue_pause);
    }
    if (auto reply = read_reply(folder_)) {
      replied_ = true;
      return reply;
    }
    if (gone) break;
  }
  return {};
}

std::string BatchJob::last_words() const { return last_lines(folder_ / "log", 5); }

process::Result BatchJob::call(const std::string& script) const {
  return process::run({.arguments = process::shell(script),
                       .folder = folder_,
                       .environment = environment_,
                       .timeout = Seconds(300)});
}

// While Slurm's controller does not answer, the job may well be running.
bool BatchJob::has_left_the_queue() const {
  const auto listed = call("squeue --noheader --all --format=%i --name=" + name_);
  return listed.ok() && trim(listed.out).empty();
}

}  // namespace culprit::lab::slurm
