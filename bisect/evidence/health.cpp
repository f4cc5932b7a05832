#include "bisect/evidence/health.hpp"

#include <algorithm>
#include <set>

namespace culprit::bisect {
namespace {

bool reports_any(const JobRecords& records, NodeId node, WorkloadId workload) {
  for (CaseId id = 0; id < records.cases().size(); ++id) {
    if (records.cases()[id].workload == workload && reports(records, node, id)) return true;
  }
  return false;
}

void add_crashes(std::vector<NodeCaveat>& caveats, const JobRecords& records) {
  std::set<NodeId> unusable;
  std::set<NodeId> flaky;
  for (const BuildId build : records.builds()) {
    if (records.failed(build)) unusable.insert(build.node);
    for (WorkloadId workload = 0; workload < records.workloads(); ++workload) {
      if (records.tally(build, workload).crashed == 0) continue;
      (records.always_crashes(build, workload) ? unusable : flaky).insert(build.node);
    }
  }
  add_caveat(caveats, {.kind = Caveat::unusable, .nodes = {unusable.begin(), unusable.end()}});
  add_caveat(caveats, {.kind = Caveat::crashes, .nodes = {flaky.begin(), flaky.end()}});
}

}  // namespace

bool acquainted(const JobRecords& records, BuildId before, BuildId after, WorkloadId workload) {
  const auto known = [&](BuildId build) {
    const Tally tally = records.tally(build, workload);
    // A judgement: it ends the wait for a build that nearly always crashes.
    constexpr std::size_t kEnoughTries = 40;
    return tally.ok + tally.timed_out >= 2 || tally.runs() >= kEnoughTries;
  };
  return records.policy().left_aside.contains(workload) || (known(before) && known(after));
}

std::optional<BrokenEnd> fault_of(const JobRecords& records, BuildId before, BuildId after,
                                  WorkloadId workload) {
  using Kind = BrokenEnd::Kind;
  if (records.policy().left_aside.contains(workload)) return std::nullopt;
  for (const BuildId end : {before, after}) {
    if (records.failed(end)) return BrokenEnd{Kind::does_not_build, end.node, workload};
    if (records.always_crashes(end, workload)) return BrokenEnd{Kind::crashes, end.node, workload};
  }
  if (!acquainted(records, before, after, workload)) return std::nullopt;
  if (records.tally(before, workload).ok + records.tally(after, workload).ok == 0) {
    return BrokenEnd{Kind::times_out, before.node, workload};
  }
  // Where only other workloads' cases count, this one is merely left aside.
  const auto& cases = records.cases();
  const auto is_ours = [&](const Case& one) { return one.workload == workload; };
  if (!cases.empty() && std::none_of(cases.begin(), cases.end(), is_ours)) return std::nullopt;
  for (const BuildId end : {before, after}) {
    if (records.tally(end, workload).ok > 0 && !reports_any(records, end.node, workload)) {
      return BrokenEnd{Kind::reports_nothing, end.node, workload};
    }
  }
  return std::nullopt;
}

std::optional<BrokenEnd> broken_end(const JobRecords& records, BuildId before, BuildId after) {
  std::optional<BrokenEnd> first;
  for (WorkloadId workload = records.workloads(); workload-- > 0;) {
    if (records.policy().left_aside.contains(workload)) continue;
    first = fault_of(records, before, after, workload);
    if (!first) break;
  }
  return first;
}

bool reports(const JobRecords& records, NodeId node, CaseId id) {
  const auto all = records.observations(id);
  return std::any_of(all.begin(), all.end(),
                     [&](const Observation& seen) { return seen.build.node == node; });
}

std::vector<NodeCaveat> health_caveats(const JobRecords& records, BuildId before, BuildId after) {
  NodeCaveat broken{.kind = Caveat::workloads_broken};
  std::vector<bool> compared(records.workloads());
  for (WorkloadId workload = 0; workload < records.workloads(); ++workload) {
    const auto fault = fault_of(records, before, after, workload);
    compared[workload] = !fault && acquainted(records, before, after, workload);
    if (!fault) continue;
    broken.workloads.push_back(workload);
    if (std::count(broken.nodes.begin(), broken.nodes.end(), fault->node) == 0)
      broken.nodes.push_back(fault->node);
  }
  NodeCaveat only_before{.kind = Caveat::only_before};
  NodeCaveat only_after{.kind = Caveat::only_after};
  for (CaseId id = 0; id < records.cases().size(); ++id) {
    const bool earlier = reports(records, before.node, id);
    if (!compared[records.cases()[id].workload] || earlier == reports(records, after.node, id)) continue;
    (earlier ? only_before : only_after).cases.push_back(id);
  }
  std::vector<NodeCaveat> caveats;
  add_caveat(caveats, std::move(only_before));
  add_caveat(caveats, std::move(only_after));
  add_caveat(caveats, std::move(broken));
  add_crashes(caveats, records);
  return caveats;
}

void add_caveat(std::vector<NodeCaveat>& caveats, NodeCaveat caveat) {
  if (!caveat.nodes.empty() || !caveat.cases.empty()) caveats.push_back(std::move(caveat));
}

}  // namespace culprit::bisect
