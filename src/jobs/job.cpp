#include "jobs/job.hpp"

#include <random>

#include <fmt/core.h>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "jobs/failures.hpp"
#include "jobs/stored_run.hpp"
#include "report/json.hpp"
#include "report/json_codec.hpp"

namespace culprit::jobs {
namespace {

// Commits that do not build come in streaks, and each check of the machine costs a build.
constexpr std::size_t most_doubted_builds = 8;

FileLock take_lock(const Workspace& workspace, const std::string& key) {
  make_folders(workspace.state / "locks");
  if (auto lock = FileLock::claim(job_lock_file(workspace.state, key))) return std::move(*lock);
  throw Error("another process is working on the same job",
              "wait for it; `culprit jobs` shows how far it is");
}

db::Job take_up(Workspace& workspace, const std::string& kind, const std::string& key) {
  require_gpu(workspace.config, workspace.lab.machine());
  auto job = db::find_or_add_job(workspace.database,
                                 {.kind = kind,
                                  .key = key,
                                  .request = report::dump(report::encode(workspace.invocation)),
                                  .command = workspace.invocation.command(),
                                  .seed = workspace.config.seed.value_or(std::random_device()())});
  db::set_job_state(workspace.database, job.id, db::JobState::running);
  // Whatever stopped the job may have broken them, and may have been mended since.
  db::forget_doubted_builds(workspace.database, job.id);
  return job;
}

std::string settings_of(const config::Config& config) {
  const auto direction = [](const auto& better) { return better ? formats::name_of(*better) : ""; };
  std::vector<std::string> parts{
      fmt::format("{} {} {} {} {} {}", config.threshold, config.confidence, config.timeout.count(),
                  config.build.incremental, direction(config.better), config.seed.value_or(0)),
      join(config.only_cases, "\n"), join(config.metrics, "\n")};
  for (const auto& rule : config.cases) {
    parts.push_back(fmt::format("{} {} {} {} {}", rule.glob, rule.threshold.value_or(-1),
                                rule.mute.value_or(false), direction(rule.better), join(rule.metrics, "\n")));
  }
  for (const auto& workload : config.workloads) {
    parts.push_back(fmt::format("{} {}", workload.name, workload.timeout.value_or(Seconds(0)).count()));
  }
  return hash_of(parts);
}

// A crash may be bad luck, and is retried. Output that every run has wrong in the same way, such as too much
// of it, will be wrong again.
bool are_refused_alike(const std::vector<lab::Run>& runs) {
  return std::ranges::all_of(runs, [&](const lab::Run& run) {
    return run.status == lab::RunStatus::crashed && !run.hint.empty() && run.failure == runs.front().failure;
  });
}

std::optional<std::string> idle_cache_caveat(const std::vector<lab::CompilerCache::Use>& uses) {
  // The ends take nothing from the cache, and the first build between them may have nothing in common.
  constexpr std::size_t builds_without_a_hit = 5;
  if (uses.empty() || std::ranges::any_of(uses, [](const auto& use) { return use.hits > 0; })) return {};
  if (std::ranges::none_of(uses, [](const auto& use) { return use.compiles > 0; })) {
    return "The compiler cache was never hit, as nothing was compiled through it. Call the compiler by its "
           "name and not its path, and with -c.";
  }
  if (uses.size() < builds_without_a_hit) return {};
  return "The compiler cache was never hit. If the commits leave some files alone, look for a flag or a "
         "header "
         "that differs in every build, such as a version or a date.";
}

}  // namespace

std::filesystem::path job_lock_file(const std::filesystem::path& state, const std::string& key) {
  return state / "locks" / key;
}

std::string job_key(Workspace& workspace, const std::string& kind, std::vector<std::string> question) {
  auto& lab = workspace.lab;
  const auto machine = lab.machine();
  question.insert(question.end(), {kind, settings_of(workspace.config), machine.gpu, machine.cpu,
                                   machine.driver, lab.builder().recipe_of("")});
  for (std::size_t i = 0; i < workspace.config.workloads.size(); ++i)
    question.push_back(lab.workload_hash(i));
  for (const auto& toolchain : workspace.config.toolchains)
    question.push_back(lab.builder().recipe_of(toolchain.name));
  return hash_of(question);
}

Job::Job(Workspace& workspace, const std::string& kind, const std::vector<std::string>& question)
    : workspace_(workspace),
      key_(job_key(workspace, kind, question)),
      lock_(take_lock(workspace, key_)),
      stored_(take_up(workspace, kind, key_)),
      earlier_(db::read_journal(workspace.database, stored_.id)) {
  for (const auto& step : earlier_) {
    count(step);
    recall(step);
  }
  if (earlier_.empty()) return;
  workspace.events(report::Note{fmt::format("Resuming job {} after {} and {}", id(),
                                            count_of(cost_.builds, "build"), count_of(cost_.runs, "run"))});
}

Job::~Job() {
  try {
    if (!ended_) {
      store_progress();
      db::set_job_state(workspace_.database, id(), db::JobState::interrupted);
    }
  } catch (const db::Error&) {
    // A job that is left marked as running resumes just the same.
  }
  std::error_code ignored;
  std::filesystem::remove(job_lock_file(workspace_.state, key_), ignored);
}

// The journal says what failed, and the logs say why.
void Job::recall(const db::Step& step) {
  if (const auto* build = std::get_if<db::Build>(&step)) {
    if (!build->ok)
      failed_builds_[{build->commit, build->toolchain}] = {.failure = "failed", .log = build->log};
    return;
  }
  for (const auto& run : std::get<db::Round>(step).runs) {
    if (!run.readings.empty()) continue;
    const lab::Revision revision{run.commit, run.environment.toolchain};
    const auto workload = workload_named(workspace_.config, run.workload);
    auto& failed = failed_runs_[{revision, workload}] = {.log = workspace_.lab.run_log(revision, workload)};
    if (run.status != db::RunStatus::timed_out) continue;
    failed.status = lab::RunStatus::timed_out;
    failed.failure = "it timed out after " + format_duration(Seconds(run.seconds));
  }
}

std::vector<db::Step> Job::earlier_steps(const std::string& stage) const {
  std::vector<db::Step> steps;
  std::ranges::copy_if(earlier_, std::back_inserter(steps), [&](const db::Step& step) {
    return std::visit([&](const auto& one) { return one.stage == stage; }, step);
  });
  return steps;
}

void Job::build(const std::string& stage, const std::vector<lab::BuildRequest>& requests,
                const std::function<void(const db::Build&)>& on_built, const lab::Wanted& wanted) {
  std::vector<std::string> labels;
  for (const auto& [revision, copy] : requests) {
    if (workspace_.lab.builder().are_cached({revision}, copy).front()) continue;
    labels.push_back(label_of(revision) + (copy > lab::clean_copy(workspace_.config) ? " afresh" : ""));
  }
  if (!labels.empty()) workspace_.events(report::Activity{"building " + join(labels, ", "), true});
  const auto keep = [&](const lab::Build& build) { on_built(store(stage, build)); };
  in_lab([&] { workspace_.lab.build(requests, keep, wanted); });
  if (witnesses_.doubted_builds() >= most_doubted_builds) vouch_for_builds();
}

lab::Build Job::rebuilt(const std::string& stage, const lab::BuildRequest& request) {
  auto build = in_lab([&] { return workspace_.lab.build(request); });
  if (!build.ok()) throw no_longer_builds(build);
  if (!build.cached) {
    store(stage, build);
    wanted_again_.push_back(build);
  }
  return build;
}

db::Build Job::store(const std::string& stage, const lab::Build& build) {
  const auto& revision = build.request.revision;
  db::Build record{stage,      revision.commit, revision.toolchain,    static_cast<int>(build.request.copy),
                   build.ok(), build.cached,    build.elapsed.count(), build.log};
  workspace_.remember(revision.commit);
  for (int tries = 0; tries < build.failed_tries; ++tries) {
    db::Build failed = record;
    failed.stage = "first try";
    failed.ok = false;
    failed.seconds = 0;
    db::add_build(workspace_.database, id(), failed);
    count(failed);
  }
  if (build.ok() && build.compiler_cache.attached) compiler_cache_uses_.push_back(build.compiler_cache);
  db::add_build(workspace_.database, id(), record);
  count(record);
  newest_builds_.push_back(build);
  if (!build.ok()) failed_builds_[revision] = build;
  return record;
}

db::Round Job::measure(const std::string& stage, const std::string& phase,
                       const std::vector<lab::RunRequest>& requests) {
  auto measured = in_lab([&] { return workspace_.lab.measure(requests); });
  notes_.merge(measured.conditions.caveats);
  cost_.runs += measured.conditions.discarded_runs;
  newest_builds_.clear();
  db::Round round{stage, {measured.machine.gpu, measured.machine.cpu}};
  std::vector<bool> failed_before;
  for (const auto& request : requests)
    failed_before.push_back(failed_runs_.contains({request.build.request.revision, request.workload}));
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const auto& run = measured.runs[i];
    round.runs.push_back(stored_run(workspace_, requests[i], run, measured.machine, phase));
    round.runs.back().environment.details = measured.conditions.details;
    for (const auto& note : run.notes) {
      if (note.is_sentence() &&
          (note.case_name.empty() || selected_by(workspace_.config.only_cases, note.case_name)))
        notes_.insert(note.text);
    }
    if (!run.log.empty()) failed_runs_[{requests[i].build.request.revision, requests[i].workload}] = run;
  }
  witnesses_.see(round);
  for (const auto place : witnesses_.doubted_runs(round)) {
    const auto worked = [&](const db::Run& run) {
      return run.workload == round.runs[place].workload && !witnesses_.has_failed(run);
    };
    // A revision that fails again, beside one that works, needs no other witness.
    if (!failed_before[place] || std::ranges::none_of(round.runs, worked)) vouch_for_runs(requests[place]);
  }
  db::add_round(workspace_.database, id(), round);
  count(round);
  const bool is_all_there_is =
      stage.empty() && phase == "reproduce" && workspace_.config.workloads.size() == 1;
  if (is_all_there_is && witnesses_.for_workload(round.runs.front().workload).empty() &&
      are_refused_alike(measured.runs)) {
    const auto& [commit, toolchain] = requests.front().build.request.revision;
    fail(run_error({.commit = commit, .toolchain = toolchain}, 0));
  }
  return round;
}

lab::Run Job::run_aside(const std::string& stage, const lab::RunRequest& request) {
  auto measured = workspace_.lab.measure({request});
  auto stored = stored_run(workspace_, request, measured.runs.at(0), measured.machine, stage);
  stored.is_private = true;
  stored.readings.clear();
  const db::Round round{stage, {measured.machine.gpu, measured.machine.cpu}, {std::move(stored)}};
  db::add_round(workspace_.database, id(), round);
  count(round);
  return std::move(measured.runs[0]);
}

void Job::count(const db::Step& step) {
  std::visit([this](const auto& one) { witnesses_.see(one); }, step);
  if (const auto* build = std::get_if<db::Build>(&step)) {
    if (!build->cached) made_.insert({{build->commit, build->toolchain}, std::size_t(build->copy)});
    cost_.builds += build->cached ? 0 : 1;
    cost_.build_seconds += build->seconds;
    return;
  }
  watch_.see(std::get<db::Round>(step));
  for (const auto& run : std::get<db::Round>(step).runs) {
    cost_.runs += 1;
    cost_.run_seconds += run.seconds;
    if (!run.timed_whole || witnesses_.has_failed(run) ||
        workspace_.config.workloads.at(workload_named(workspace_.config, run.workload)).parsing.format ==
            "wall")
      continue;
    notes_.insert(fmt::format(
        "The workload \"{}\" reported no timings, so its whole command was timed, start-up included.",
        run.workload));
  }
}

Error Job::build_error(const report::Revision& revision) const {
  const auto found = failed_builds_.find(to_lab(revision));
  return describe_failure(revision,
                          found != failed_builds_.end() ? found->second : lab::Build{.failure = "failed"});
}

Error Job::run_error(const report::Revision& revision, std::size_t workload) const {
  const auto found = failed_runs_.find({to_lab(revision), workload});
  return describe_failure(revision, workspace_.config.workloads.at(workload),
                          found != failed_runs_.end() ? found->second : lab::Run{}, workspace_.lab.machine());
}

std::optional<Seconds> Job::budget_left() const {
  if (!workspace_.config.budget) return {};
  return *workspace_.config.budget - workspace_.age.elapsed();
}

report::Cost Job::cost() const {
  auto cost = cost_;
  cost.seconds = stored_.seconds + clock_.elapsed().count();
  return cost;
}

std::vector<std::string> Job::caveats() const {
  constexpr long most_notes = 10;
  std::vector<std::string> sentences(notes_.begin(), notes_.end());
  if (const long more = std::ssize(sentences) - most_notes; more > 0) {
    sentences.resize(most_notes);
    sentences.push_back(fmt::format("The output gave {} like these.", count_of(more, "more note")));
  }
  append(sentences, watch_.caveats());
  if (auto idle = idle_cache_caveat(compiler_cache_uses_)) sentences.push_back(std::move(*idle));
  return sentences;
}

void Job::store_progress() {
  db::set_job_progress(workspace_.database, id(), stored_.progress, cost().seconds);
}

void Job::checkpoint() {
  store_progress();
  const auto now = db::find_job(workspace_.database, id());
  if (now && now->state == db::JobState::cancelled) throw Error(fmt::format("job {} was cancelled", id()));
}

void Job::fail(const Error& error) {
  end(db::JobState::failed, report::error_json(error.what(), error.hint()));
  throw error;
}

void Job::end(db::JobState state, const std::string& result_json) {
  store_progress();
  db::finish_job(workspace_.database, id(), state, result_json);
  ended_ = true;
}

}  // namespace culprit::jobs
