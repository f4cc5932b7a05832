#include "exchange/batch_builder.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/direction.hpp"
#include "formats/units.hpp"
#include "formats/words.hpp"

namespace culprit::exchange {
namespace {

// Any other name, such as a tag's, is kept as it is.
bool is_hash(const std::string& name) {
  constexpr std::size_t shortest_hash = 7;
  return name.size() >= shortest_hash &&
         name.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
}

bool is_newest_first(const std::vector<db::Commit>& commits) {
  return std::ranges::all_of(commits, [](const db::Commit& commit) { return commit.time.has_value(); }) &&
         std::ranges::is_sorted(commits, std::greater(), &db::Commit::time) &&
         commits.front().time != commits.back().time;
}

}  // namespace

void BatchBuilder::enter_run(db::Commit commit, db::LooseRun run, const std::string& label) {
  if (is_hash(commit.hash)) commit.hash = formats::lower_case(commit.hash);
  run.run.commit = commit.hash;
  if (run.run.workload.empty()) run.run.workload = options_.workload;
  if (run.testbed == Testbed{}) run.testbed = options_.testbed;

  commit_ = commit_indexes_.try_emplace(commit.hash, commits_.size()).first->second;
  if (commit_ == commits_.size()) commits_.push_back(std::move(commit));
  const RunKey key{run.run.commit, run.testbed.gpu, run.testbed.cpu, run.run.workload, label};
  run_ = run_indexes_.try_emplace(key, runs_.size()).first->second;
  if (run_ == runs_.size()) runs_.push_back(std::move(run));
}

const BatchBuilder::Meaning& BatchBuilder::meaning_of(const Sample& sample) {
  const auto [place, is_new] = meanings_.try_emplace({sample.case_name, sample.metric, sample.unit});
  auto& [unit, metric, better] = place->second;
  if (!is_new) return place->second;
  unit = formats::parse_unit(sample.unit.empty() ? options_.unit : sample.unit);
  const std::string case_name = sample.is_cost ? "" : sample.case_name;
  const std::string& title = sample.metric.empty() ? case_name : sample.metric;
  if (sample.unit.empty() && formats::is_wrong_unit_for(title, unit)) unit = {};
  metric = sample.metric.empty() ? unit.metric() : sample.metric;
  if (formats::direction_of(unit.name, metric, case_name) == Better::higher)
    better = Better::higher;
  else if (!formats::is_known_unit(unit.name) && sample.metric.empty())
    unknown_units_.insert(unit.name);
  return place->second;
}

void BatchBuilder::add(const Sample& sample) {
  const auto& [unit, metric, usual] = meaning_of(sample);

  auto& [testbed, measured, run] = runs_[run_];
  SeriesState& series =
      series_[{sample.case_name, metric, unit.name, run.workload, testbed.gpu, testbed.cpu}];
  const auto [place, is_new] = series.readings.try_emplace(run_, run.readings.size());
  if (is_new) {
    run.readings.push_back({sample.case_name,
                            metric,
                            unit.name,
                            sample.better.value_or(options_.better.value_or(usual)),
                            sample.decides.value_or(true),
                            {}});
  }
  run.readings[place->second].samples.push_back(unit.convert(sample.value));

  if (!series.commits.insert(commit_).second) return;
  if (series.last_commit) successions_.emplace(*series.last_commit, commit_);
  series.last_commit = commit_;
}

// The order of first appearance is not enough: in a file that is sorted by case, the first case may lack
// some commits. So each commit also waits for those that precede it in any series.
std::vector<db::Commit> BatchBuilder::ordered_commits() const {
  std::vector<int> waits(commits_.size());
  for (const auto& [earlier, later] : successions_) ++waits[later];
  std::set<std::pair<bool, std::size_t>> pending;  // Those that need not wait come first.
  for (std::size_t commit = 0; commit < commits_.size(); ++commit) pending.emplace(waits[commit] > 0, commit);

  std::vector<db::Commit> ordered;
  while (!pending.empty()) {
    const std::size_t commit = pending.extract(pending.begin()).value().second;
    ordered.push_back(commits_[commit]);
    for (auto next = successions_.lower_bound({commit, 0});
         next != successions_.end() && next->first == commit; ++next) {
      if (--waits[next->second] == 0 && pending.erase({true, next->second}) > 0)
        pending.emplace(false, next->second);
    }
  }
  return ordered;
}

ImportedFile BatchBuilder::finish(std::string format, std::vector<std::string> notes) {
  if (series_.empty()) throw Error("it holds no values");
  std::vector<db::Commit> commits = ordered_commits();
  if (is_newest_first(commits)) {
    std::ranges::reverse(commits);
    notes.emplace_back("Its dates run from the newest to the oldest, so its commits were taken in reverse.");
  }
  if (unknown_units_.erase("") > 0) {
    notes.emplace_back(
        "Values without a unit were kept as plain numbers. For times, give one, such as --unit ns.");
  }
  if (!unknown_units_.empty()) {
    notes.push_back("These units are no time, size or rate, and were kept as they are: " +
                    join({unknown_units_.begin(), unknown_units_.end()}, ", ") + ".");
  }
  return {std::move(format), {std::move(commits), std::move(runs_)}, std::move(notes)};
}

}  // namespace culprit::exchange
