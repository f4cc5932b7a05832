#include "jobs/experiment.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/interrupt.hpp"
#include "base/text.hpp"
#include "db/upkeep.hpp"
#include "jobs/stored_run.hpp"
#include "report/words.hpp"

namespace culprit::jobs {
namespace {

constexpr std::array phase_names{"reproduce", "locate", "confirm", "account"};

bisect::Phase phase_named(const std::string& name) {
  return static_cast<bisect::Phase>(std::ranges::find(phase_names, name) - phase_names.begin());
}

// The search hears only of the readings that count, so a run with none at all must be told from one of muted
// cases.
bisect::RunStatus status_of(const db::Run& run) {
  if (run.status == db::RunStatus::timed_out) return bisect::RunStatus::timed_out;
  return run.readings.empty() ? bisect::RunStatus::crashed : bisect::RunStatus::ok;
}

double seconds_of(const db::Step& step) {
  if (const auto* build = std::get_if<db::Build>(&step)) return build->seconds;
  double seconds = 0;
  for (const auto& run : std::get<db::Round>(step).runs) seconds += run.seconds;
  return seconds;
}

}  // namespace

std::string name_of(bisect::Phase phase) { return phase_names.at(static_cast<std::size_t>(phase)); }

Experiment::Experiment(Job& job, std::string stage, std::vector<report::Revision> revisions)
    : job_(job),
      stage_(std::move(stage)),
      revisions_(std::move(revisions)),
      cases_(job.workspace().config, job.focus(),
             {db::list_renames(job.workspace().database),
              db::build_spreads_before(job.workspace().database, job.id())}),
      output_(job.workspace().config) {}

bisect::Policy Experiment::policy() const {
  const auto& config = job_.workspace().config;
  bisect::Policy policy{.confidence = config.confidence,
                        .seed = job_.seed() ^ std::stoull(hash_of({stage_}).substr(0, 16), nullptr, 16),
                        .parallel_builds = config.jobs,
                        .first_builds_may_be_stale = lab::clean_copy(config) > 0};
  if (const auto left = job_.budget_left()) {
    policy.budget_seconds = std::max(left->count(), 0.0);
    for (const auto& step : job_.earlier_steps(stage_)) {
      *policy.budget_seconds += seconds_of(step);
      policy.resumed_at_round = policy.resumed_at_round.value_or(0) + std::holds_alternative<db::Round>(step);
    }
  }
  return policy;
}

bool Experiment::drive(const Seat& seat, const Observer& observe) {
  for (const auto& step : job_.earlier_steps(stage_))
    std::visit([&](const auto& one) { tell(seat, one); }, step);
  while (true) {
    throw_if_interrupted();
    const auto step = seat.next();
    const bool done = std::holds_alternative<bisect::Done>(step);
    if (done || job_.out_of_budget()) {
      job_.vouch_for_builds();
      if (observe) observe(bisect::Done{});
      return done;
    }
    if (observe) observe(step);
    job_.checkpoint();
    if (const auto* builds = std::get_if<bisect::Builds>(&step)) take(seat, *builds);
    if (const auto* round = std::get_if<bisect::Round>(&step)) take(seat, *round);
  }
}

void Experiment::take(const Seat& seat, const bisect::Builds& step) {
  std::vector<lab::BuildRequest> requests;
  for (const auto& build : step.builds) requests.push_back(request_for(build));
  const Stopwatch clock;
  const auto splits = static_cast<std::ptrdiff_t>(step.splits);
  std::size_t left = requests.size();
  Seconds patience = Seconds::max();
  bool needless = false;
  const auto on_built = [&](const db::Build& build) {
    tell(seat, build);
    if (--left == 0) return;
    needless = std::holds_alternative<bisect::Done>(seat.next());
    const auto is_told = [&](const bisect::Build& one) { return told_builds_.contains(one); };
    const bool only_splits_left = std::all_of(step.builds.begin(), step.builds.end() - splits, is_told);
    const bool enough = step.splits < requests.size() || 2 * left <= requests.size();
    if (only_splits_left && enough && !build.cached && build.ok)
      patience = 2 * std::max(clock.elapsed(), longest_build_) + Seconds(1);
  };
  // Nothing can be timed beside a build, so a straggler holds up all the rest. Their runs mostly rule it out.
  // If the search asks for it again, it is waited for.
  job_.build(stage_, requests, on_built, [&](const lab::BuildRequest& request) {
    return !needless && (clock.elapsed() < patience || !dropped_.insert(request).second);
  });
}

void Experiment::take(const Seat& seat, const bisect::Round& step) {
  std::map<bisect::Build, lab::Build> builds;
  std::vector<lab::RunRequest> requests;
  std::set<std::string> labels;
  for (const auto& [build, workload] : step.runs) {
    if (!builds.contains(build)) builds[build] = job_.rebuilt(stage_, request_for(build));
    requests.push_back({builds[build], workload, cases_.filter(workload, step.cases)});
    labels.insert(report::revision_label(revision(build.node)));
  }
  const std::string purpose = step.phase == bisect::Phase::confirm ? "confirming on " : "running ";
  job_.workspace().events(report::Activity{purpose + report::listing({labels.begin(), labels.end()}, 2)});
  tell(seat, job_.measure(stage_, name_of(step.phase), requests));
}

void Experiment::tell(const Seat& seat, const db::Build& build) {
  const auto made = build_for({build.commit, build.toolchain}, build.copy);
  if (build.ok) longest_build_ = std::max(longest_build_, Seconds(build.seconds));
  // The journal also holds builds that were made again because the cache had lost them.
  if (!told_builds_.insert(made).second) return;
  seat.record_build({made, build.ok, build.seconds, build.cached, !job_.has_made(request_for(made))});
}

void Experiment::tell(const Seat& seat, db::Round round) {
  bisect::RoundRecord record{phase_named(round.runs.at(0).phase)};
  std::multimap<bisect::NodeId, std::size_t, std::greater<>> latest_first;
  for (const auto& run : round.runs) {
    const auto build = build_for({run.commit, run.environment.toolchain}, run.copy);
    latest_first.emplace(build.node, record.runs.size());
    record.runs.push_back(
        {{build, workload_named(job_.workspace().config, run.workload)}, status_of(run), run.seconds});
  }
  for (const auto& [node, i] : latest_first)
    cases_.follow_renames(record.runs[i].run.workload, round.runs[i]);
  for (std::size_t i = 0; i < round.runs.size(); ++i) {
    for (const auto& reading : round.runs[i].readings) {
      if (const auto id = cases_.number(record.runs[i].run.workload, reading, seat.add_case))
        record.runs[i].readings.push_back({*id, reading.samples});
    }
  }
  // A case has a number only once it has worked, which may be later in the round.
  for (std::size_t i = 0; i < round.runs.size(); ++i) {
    auto& told = record.runs[i];
    told.failed = cases_.failures(told.run.workload, round.runs[i]);
    if (!told.failed.empty()) told.status = bisect::RunStatus::ok;
  }
  output_.see(round);
  seat.record_round(record);
}

const std::vector<bisect::NodeId>& Experiment::nodes_of(const lab::Revision& source) {
  const auto [known, is_new] = nodes_.try_emplace(source);
  for (bisect::NodeId node = 0; is_new && node < revisions_.size(); ++node) {
    if (revision(node).commit == source.commit && revision(node).toolchain == source.toolchain)
      known->second.push_back(node);
  }
  return known->second;
}

// Nodes of one revision deal its copies out among themselves, so that a stored run tells which node made it.
lab::BuildRequest Experiment::request_for(const bisect::Build& build) {
  auto source = to_lab(revision(build.node));
  const auto& twins = nodes_of(source);
  const std::size_t turn = std::ranges::find(twins, build.node) - twins.begin();
  return {std::move(source), build.copy * twins.size() + turn};
}

bisect::Build Experiment::build_for(const lab::Revision& revision, int copy) {
  const auto& twins = nodes_of(revision);
  if (twins.empty()) throw Error(fmt::format("the journal of job {} is of another range", job_.id()));
  return {twins[copy % twins.size()], copy / twins.size()};
}

void Experiment::learn(const bisect::BuildSpreads& spreads) const {
  auto& workspace = job_.workspace();
  for (const auto& [id, spread] : spreads) {
    const auto& key = cases_[id];
    db::add_build_spread(workspace.database, job_.id(),
                         {workspace.config.workloads[key.workload].name, key.name, key.metric, spread});
  }
}

void Experiment::check(const std::optional<bisect::BrokenEnd>& broken_end) const {
  using Kind = bisect::BrokenEnd::Kind;
  const auto unmatched = cases_.unmatched_selection();
  if (unmatched && (broken_end ? broken_end->kind == Kind::reports_nothing : !job_.out_of_budget()))
    job_.fail(*unmatched);
  if (!broken_end) return;
  const auto& end = revision(broken_end->node);
  job_.fail(broken_end->kind == Kind::does_not_build ? job_.build_error(end)
                                                     : job_.run_error(end, broken_end->workload));
}

}  // namespace culprit::jobs
