#include "jobs/case_table.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/text.hpp"
#include "config/case_policy.hpp"
#include "report/words.hpp"

namespace culprit::jobs {
namespace {

bool is_glob(const std::string& pattern) { return pattern.find_first_of("*?[\\") != std::string::npos; }

std::optional<Error> unmatched(const std::vector<std::string>& globs, const std::set<std::string>& names,
                               std::string_view kind) {
  for (const auto& glob : globs) {
    if (std::ranges::any_of(names, [&](const auto& name) { return glob_matches(glob, name); })) continue;
    return Error(fmt::format("no {} matches \"{}\"", kind, glob),
                 "the workloads report " + report::listing({names.begin(), names.end()}, 10));
  }
  return {};
}

report::Verdict to_report(bisect::Verdict verdict) {
  switch (verdict) {
    case bisect::Verdict::same:
      return report::Verdict::same;
    case bisect::Verdict::slower:
      return report::Verdict::slower;
    case bisect::Verdict::faster:
      return report::Verdict::faster;
    case bisect::Verdict::unsure:
      break;
  }
  return report::Verdict::unsure;
}

}  // namespace

std::optional<bisect::CaseId> CaseTable::number(std::size_t workload, const db::Reading& reading,
                                                const std::function<void(const bisect::Case&)>& on_new) {
  const auto [entry, is_new] = seen_.try_emplace({workload, reading.case_name, reading.metric, reading.unit});
  if (!is_new) return entry->second;
  const auto policy = config::policy_for(config_, {.case_name = reading.case_name, .metric = reading.metric});
  const CaseName name{config_.workloads.at(workload).name, reading.case_name, reading.metric, reading.unit};
  if (reading.decides && policy.selected && (focus_.empty() || focus_.contains(name))) {
    entry->second = keys_.size();
    keys_.push_back(entry->first);
    higher_is_better_.push_back(reading.better == db::Better::higher);
    on_new({workload, policy.threshold, higher_is_better_.back()});
  }
  return entry->second;
}

std::vector<std::string> CaseTable::filter(std::size_t workload,
                                           const std::vector<bisect::CaseId>& cases) const {
  std::set<std::string> all, needed;
  for (const auto& [key, id] : seen_) {
    if (key.workload != workload) continue;
    all.insert(key.name);
    if (id && cases.empty() && !(config_.only_cases.empty() && focus_.empty())) needed.insert(key.name);
  }
  for (const auto id : cases) {
    if (keys_.at(id).workload == workload) needed.insert(keys_[id].name);
  }
  // What a glob matches is known only once all cases have run.
  if (all.empty() && std::ranges::none_of(config_.only_cases, is_glob)) return config_.only_cases;
  if (needed == all && config_.only_cases.empty()) return {};
  return {needed.begin(), needed.end()};
}

std::optional<Error> CaseTable::unmatched_selection() const {
  if (seen_.empty()) return {};
  std::set<std::string> names, metrics;
  for (const auto& [key, id] : seen_) {
    names.insert(key.name);
    if (selected_by(config_.only_cases, key.name)) metrics.insert(key.metric);
  }
  if (auto error = unmatched(config_.only_cases, names, "case")) return error;
  if (auto error = unmatched(config_.metrics, metrics, "metric")) return error;
  for (const auto& rule : config_.cases) {
    std::set<std::string> offered;
    for (const auto& [key, id] : seen_) {
      if (!rule.metrics.empty() && glob_matches(rule.glob, key.name)) offered.insert(key.metric);
    }
    if (offered.empty()) continue;
    if (auto error = unmatched(rule.metrics, offered, "metric of " + rule.glob)) return error;
  }
  if (!keys_.empty()) return {};
  return Error("no case is left to decide on",
               "the config mutes every case, or picks a metric that none has");
}

std::string CaseTable::label(bisect::CaseId id) const {
  return report::case_label(keys_.at(id).name, keys_[id].metric);
}

report::CaseChange CaseTable::describe(const bisect::Change& change) const {
  const auto& key = keys_.at(change.id);
  report::CaseChange described{config_.workloads.at(key.workload).name,
                               key.name,
                               key.metric,
                               key.unit,
                               to_report(change.verdict),
                               change.before,
                               change.after,
                               change.ratio};
  if (change.interval) described.interval = {change.interval->low, change.interval->high};
  described.higher_is_better = higher_is_better_.at(change.id);
  return described;
}

std::vector<report::CaseChange> CaseTable::describe(const std::vector<bisect::Change>& changes) const {
  std::vector<report::CaseChange> described;
  for (const auto& change : changes) described.push_back(describe(change));
  report::sort_worst_first(described);
  return described;
}

}  // namespace culprit::jobs
