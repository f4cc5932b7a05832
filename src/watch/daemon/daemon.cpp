#include "watch/daemon/daemon.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <ctime>

#include <fmt/chrono.h>

#include "base/error.hpp"
#include "base/file_lock.hpp"
#include "base/interrupt.hpp"
#include "base/text.hpp"
#include "db/queue.hpp"
#include "history/state.hpp"
#include "notify/outbox.hpp"
#include "process/service.hpp"
#include "watch/daemon/job_list.hpp"
#include "watch/daemon/queue.hpp"
#include "watch/nightly/nightly.hpp"
#include "wording/json.hpp"

namespace culprit::watch {
namespace {

constexpr Seconds glance{0.2};
constexpr Seconds first_retry{2};
constexpr Seconds longest_retry = std::chrono::minutes(15);
// A job that is killed, as for lack of memory, resumes where it was. One that always is must not block the
// rest.
constexpr int most_starts = 3;
constexpr int error_exit = 2;

std::atomic<bool> asked_to_reread{false};

FileLock be_the_only_one(const std::filesystem::path& state) {
  make_folders(daemon_lock_file(state).parent_path());
  if (auto lock = FileLock::claim(daemon_lock_file(state))) return std::move(*lock);
  throw Error("another daemon is running on " + state.string(),
              "stop it first, or send it SIGHUP for a new config");
}

// A log that cannot be written must not stop the daemon, so a failure is ignored.
template <typename... Values>
void log_line(const char* level, fmt::format_string<Values...> text, Values&&... values) {
  const auto line = fmt::format("{:%F %T} {}: {}\n", fmt::localtime(std::time(nullptr)), level,
                                fmt::format(text, std::forward<Values>(values)...));
  std::fputs(line.c_str(), stderr);
}

class Daemon {
 public:
  explicit Daemon(const DaemonRequest& request)
      : request_(request),
        config_(request.read_config()),
        state_(config::state_folder(config_)),
        database_(history::open_database(config_)),
        lock_(be_the_only_one(state_)) {}

  void run() {
    log_line("info", "started on {}", printable(state_.string()));
    plan_night();
    try {
      while (true) take_turn();
    } catch (const Interrupted&) {
      log_line("info", "stopped; the next start resumes whatever was under way");
    }
  }

 private:
  void take_turn() {
    attend();
    if (next_night_ && now() >= *next_night_ && !is_held(nightly_lock_file(config_))) return run_night();
    if (const auto entry = next_in_queue(database_, state_)) return run_queued(*entry);
    sleep_for(glance);
  }

  // What cannot wait for the end of a job.
  void attend() {
    throw_if_interrupted();
    if (asked_to_reread.exchange(false)) reread_config();
    if (since_delivery_.elapsed() < retry_pause_) return;
    const auto complaints = notify::deliver(database_, config_);
    for (const auto& complaint : complaints) log_line("warning", "{}", complaint);
    retry_pause_ = complaints.empty() ? first_retry : std::min(2 * retry_pause_, longest_retry);
    since_delivery_ = {};
  }

  void reread_config() {
    try {
      auto config = request_.read_config();
      if (config::state_folder(config) != state_) throw Error("another state folder needs a restart");
      config_ = std::move(config);
    } catch (const Error& error) {
      return log_line("error", "kept the old config: {}", printable(error.what()));
    }
    log_line("info", "read the config again");
    retry_pause_ = first_retry;
    plan_night();
  }

  // A night that was missed, or cut short by a stop, is due at once.
  void plan_night() {
    next_night_.reset();
    if (!config_.nightly.schedule)
      return log_line("info", "there is no nightly.schedule, so only queued jobs run");
    if (!db::last_night(database_)) db::set_last_night(database_, now());
    next_night_ = config_.nightly.schedule->next_after(std::min(db::last_night(database_).value(), now()));
    log_line("info", "the next nightly is due at {:%F %T %Z}",
             fmt::localtime(std::chrono::system_clock::to_time_t(*next_night_)));
  }

  void run_night() {
    log_line("info", "starting the nightly");
    if (const auto answer = run_child(request_.nightly, [] { return false; })) {
      const auto night = from_json<NightlyResult>(answer->out);
      for (const auto& notice : night.notices) log_line("warning", "{}", printable(notice.title));
      for (const auto& warning : night.warnings) log_line("warning", "{}", printable(warning));
      // Before a night has its branch, an error is all that the command prints, and log_end() tells it.
      const auto error = from_json<Failure>(answer->out).error.message;
      if (!error.empty() && !night.branch.empty())
        log_line("error", "{}", printable(split_lines(error).front()));
      log_end("nightly", "nightly", *answer);
    }
    db::set_last_night(database_, now());
    plan_night();
  }

  void run_queued(const db::QueueEntry& entry) {
    const auto stored = [&] { return db::find_job(database_, entry.job).value(); };
    const auto name = fmt::format("job {}", entry.job);
    if (!db::set_job_state(database_, entry.job, db::JobState::queued)) return;
    log_line("info", "starting {}: {}", name, printable(stored().command));
    const auto answer =
        run_child({entry.arguments, entry.folder}, [&] { return stored().state == db::JobState::cancelled; });
    database_.atomically([&] {
      // The child failed before it took the job up, or left its evidence behind, as the settings have
      // changed.
      if (answer && stored().state == db::JobState::queued) {
        db::finish_job(database_, entry.job,
                       answer->code == error_exit ? db::JobState::failed : db::JobState::done, answer->out);
      }
      db::remove_from_queue(database_, entry.job);
    });
    if (!answer) return log_line("info", "{} was cancelled", name);
    log_end(name, stored().kind, *answer);
  }

  // How the command ended, always with a JSON object as its output. Nothing if it was called off.
  std::optional<process::Result> run_child(const engine::Invocation& invocation,
                                           const std::function<bool()>& called_off) {
    process::Command command{.arguments = with_json(invocation).arguments, .folder = invocation.folder};
    command.arguments.insert(command.arguments.begin(), program_);
    try {
      for (int starts = 1;; ++starts) {
        const process::Service child(command);
        std::optional<process::Result> ended;
        while (!(ended = child.result(glance))) {
          if (called_off()) return {};
          attend();
        }
        if (ended->ending == process::Ending::exited && ended->out.ends_with("}\n")) return ended;
        if (starts == most_starts) throw Error("its process " + ended->describe());
        log_line("warning", "its process {}; starting it again", ended->describe());
      }
    } catch (const Error& error) {
      return process::Result{.code = error_exit, .out = error_json(error.what(), error.hint())};
    }
  }

  void log_end(const std::string& name, const std::string& kind, const process::Result& answer) {
    log_line(answer.code == error_exit ? "error" : "info", "{} ended: {}", name,
             printable(summary_of(kind, answer.out)));
  }

  const DaemonRequest& request_;
  const std::filesystem::path program_ = process::own_program();  // its path, which an upgrade keeps
  config::Config config_;
  const std::filesystem::path state_;
  db::Database database_;
  FileLock lock_;
  std::optional<Time> next_night_;
  Stopwatch since_delivery_;
  Seconds retry_pause_ = first_retry;
};

}  // namespace

void run_daemon(const DaemonRequest& request) {
  catch_interrupts();
  std::signal(SIGHUP, [](int) { asked_to_reread = true; });
  Daemon(request).run();
}

}  // namespace culprit::watch
