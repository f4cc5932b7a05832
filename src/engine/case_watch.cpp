#include "engine/case_watch.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"
#include "config/case_policy.hpp"
#include "wording/words.hpp"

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

std::string CaseWatch::describe_gaps(const Case& seen) {
  if (seen.one_sided || seen.missing_at.empty()) return "";
  std::vector<std::string> commits;
  for (const auto& commit : seen.missing_at) commits.push_back(short_hash(commit));
  return "is missing from the output at " + listing(commits);
}

std::string CaseWatch::describe_units(const Case& seen) {
  const auto other = std::ranges::find_if(
      seen.units, [&](const auto& at) { return at.second != seen.units.begin()->second; });
  if (other == seen.units.end()) return "";
  const auto phrase = [](const auto& at) {
    return fmt::format("\"{}\" at {}", join({at.second.begin(), at.second.end()}, ", "),
                       short_hash(at.first));
  };
  return fmt::format("changes its unit, so it cannot be compared between {} and {}",
                     phrase(*seen.units.begin()), phrase(*other));
}

std::string CaseWatch::describe_samples(const Case& seen) {
  if (seen.stops_by_time) return "";
  const auto [fewest, most] =
      std::ranges::minmax_element(seen.samples, {}, [](const auto& at) { return at.second; });
  if (fewest->second == most->second) return "";
  return fmt::format("has {} a run at {} and {} at {}; each run still counts once",
                     count_of(static_cast<long>(fewest->second), "sample"), short_hash(fewest->first),
                     most->second, short_hash(most->first));
}

std::vector<std::string> CaseWatch::caveats() const {
  std::vector<std::string> sentences;
  for (const auto describe : {describe_gaps, describe_units, describe_samples}) {
    std::string first;
    std::vector<std::string> others;
    for (const auto& [key, seen] : cases_) {
      const std::string predicate = describe(seen);
      if (predicate.empty()) continue;
      if (first.empty())
        first = fmt::format("{} {}.", key.second, predicate);
      else
        others.push_back(key.second);
    }
    if (!first.empty())
      sentences.push_back(others.empty() ? first : fmt::format("{} Likewise {}.", first, listing(others)));
  }
  return sentences;
}

}  // namespace culprit::engine
