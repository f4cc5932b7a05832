#include "engine/case_watch.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "config/case_policy.hpp"

namespace culprit::engine {

std::set<std::string> CaseWatch::see(const Run& run) {
  std::set<std::string> names;
  if (run.timed_whole) return names;  // Its one reading is ours, not a case of the workload.
  for (const auto& reading : run.readings) {
    if (!reading.decides || !config::policy_for(config_, {.case_name = reading.case_name}).selected) continue;
    Case& seen = cases_[{run.workload, reading.case_name}];
    seen.units[run.commit].insert(reading.unit);
    if (!names.insert(reading.case_name).second) continue;
    const std::size_t count = reading.samples.size();
    seen.stops_by_time |= seen.samples.try_emplace(run.commit, count).first->second != count;
  }
  return names;
}

void CaseWatch::see(const Round& round) {
  if (round.stage.starts_with(stage_of_mixes)) return;
  // A round's runs of one workload were asked for the same cases, so what one has, all should have.
  std::vector<std::set<std::string>> reported;
  std::map<std::string, std::set<std::string>> expected;
  for (const auto& run : round.runs) {
    const auto& names = reported.emplace_back(see(run));
    expected[run.workload].insert(names.begin(), names.end());
  }
  for (std::size_t index = 0; index < reported.size(); ++index) {
    const auto& run = round.runs[index];
    if (run.status != RunStatus::ok) continue;
    for (const auto& name : expected[run.workload]) {
      if (reported[index].contains(name)) continue;
      Case& seen = cases_[{run.workload, name}];
      seen.missing_at.insert(run.commit);
      seen.one_sided |= run.phase == "reproduce";
    }
  }
}

std::optional<Caveat> CaseWatch::describe_gaps(const std::string& name, const Case& seen) {
  if (seen.one_sided || seen.missing_at.empty()) return {};
  std::vector<std::string> commits;
  for (const auto& commit : seen.missing_at) commits.push_back(short_hash(commit));
  return Caveat(Caveat::case_missing, name, commits);
}

std::optional<Caveat> CaseWatch::describe_units(const std::string& name, const Case& seen) {
  const auto other = std::ranges::find_if(
      seen.units, [&](const auto& at) { return at.second != seen.units.begin()->second; });
  if (other == seen.units.end()) return {};
  const auto units = [](const auto& at) { return join({at.second.begin(), at.second.end()}, ", "); };
  const auto& first = *seen.units.begin();
  return Caveat(Caveat::unit_changes, name, units(first), short_hash(first.first), units(*other),
                short_hash(other->first));
}

std::optional<Caveat> CaseWatch::describe_samples(const std::string& name, const Case& seen) {
  if (seen.stops_by_time) return {};
  const auto [fewest, most] =
      std::ranges::minmax_element(seen.samples, {}, [](const auto& at) { return at.second; });
  if (fewest->second == most->second) return {};
  return Caveat(Caveat::sample_counts, name, count_of(static_cast<long>(fewest->second), "sample"),
                short_hash(fewest->first), static_cast<long>(most->second), short_hash(most->first));
}

Caveats CaseWatch::caveats() const {
  Caveats caveats;
  for (const auto describe : {describe_gaps, describe_units, describe_samples}) {
    std::optional<Caveat> first;
    for (const auto& [key, seen] : cases_) {
      auto caveat = describe(key.second, seen);
      if (caveat && first) first->likewise.push_back(key.second);
      if (!first) first = std::move(caveat);
    }
    if (first) caveats.push_back(std::move(*first));
  }
  return caveats;
}

}  // namespace culprit::engine
