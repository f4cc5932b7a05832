#include "bisect/evidence/health.hpp"

#include <algorithm>
#include <set>

namespace culprit::bisect {
namespace {

bool reports_any(const Ledger& ledger, NodeId node, WorkloadId workload) {
  for (CaseId id = 0; id < ledger.cases().size(); ++id) {
    if (ledger.cases()[id].workload == workload && reports(ledger, node, id)) return true;
  }
  return false;
}

void add_crashes(std::vector<Caveat>& caveats, const Ledger& ledger) {
  std::set<NodeId> unusable;
  std::set<NodeId> flaky;
  for (const Build build : ledger.builds()) {
    if (ledger.failed(build)) unusable.insert(build.node);
    for (WorkloadId workload = 0; workload < ledger.workloads(); ++workload) {
      if (ledger.tally(build, workload).crashed == 0) continue;
      (ledger.always_crashes(build, workload) ? unusable : flaky).insert(build.node);
    }
  }
  add_caveat(caveats, {.kind = Caveat::Kind::unusable, .nodes = {unusable.begin(), unusable.end()}});
  add_caveat(caveats, {.kind = Caveat::Kind::crashes, .nodes = {flaky.begin(), flaky.end()}});
}

}  // namespace

bool acquainted(const Ledger& ledger, Build before, Build after, WorkloadId workload) {
  const auto known = [&](Build build) {
    const Tally tally = ledger.tally(build, workload);
    constexpr std::size_t kEnoughTries = 40;
    return tally.ok + tally.timed_out >= 2 || tally.runs() >= kEnoughTries;
  };
  return known(before) && known(after);
}

std::optional<BrokenEnd> fault_of(const Ledger& ledger, Build before, Build after, WorkloadId workload) {
  using Kind = BrokenEnd::Kind;
  for (const Build end : {before, after}) {
    if (ledger.failed(end)) return BrokenEnd{Kind::does_not_build, end.node, workload};
    if (ledger.always_crashes(end, workload)) return BrokenEnd{Kind::crashes, end.node, workload};
  }
  if (!acquainted(ledger, before, after, workload)) return std::nullopt;
  if (ledger.tally(before, workload).ok + ledger.tally(after, workload).ok == 0) {
    return BrokenEnd{Kind::times_out, before.node, workload};
  }
  // Where only other workloads' cases count, this one is merely left aside.
  const auto& cases = ledger.cases();
  const auto is_ours = [&](const Case& one) { return one.workload == workload; };
  if (!cases.empty() && std::none_of(cases.begin(), cases.end(), is_ours)) return std::nullopt;
  for (const Build end : {before, after}) {
    if (ledger.tally(end, workload).ok > 0 && !reports_any(ledger, end.node, workload)) {
      return BrokenEnd{Kind::reports_nothing, end.node, workload};
    }
  }
  return std::nullopt;
}

std::optional<BrokenEnd> broken_end(const Ledger& ledger, Build before, Build after) {
  for (WorkloadId workload = 1; workload < ledger.workloads(); ++workload) {
    if (!fault_of(ledger, before, after, workload)) return std::nullopt;
  }
  return fault_of(ledger, before, after, 0);
}

bool reports(const Ledger& ledger, NodeId node, CaseId id) {
  const auto all = ledger.observations(id);
  return std::any_of(all.begin(), all.end(),
                     [&](const Observation& seen) { return seen.build.node == node; });
}

std::vector<Caveat> health_caveats(const Ledger& ledger, Build before, Build after) {
  Caveat broken{.kind = Caveat::Kind::workloads_broken};
  std::vector<bool> compared(ledger.workloads());
  for (WorkloadId workload = 0; workload < ledger.workloads(); ++workload) {
    const auto fault = fault_of(ledger, before, after, workload);
    compared[workload] = !fault && acquainted(ledger, before, after, workload);
    if (!fault) continue;
    broken.workloads.push_back(workload);
    if (std::count(broken.nodes.begin(), broken.nodes.end(), fault->node) == 0)
      broken.nodes.push_back(fault->node);
  }
  Caveat only_before{.kind = Caveat::Kind::only_before};
  Caveat only_after{.kind = Caveat::Kind::only_after};
  for (CaseId id = 0; id < ledger.cases().size(); ++id) {
    const bool earlier = reports(ledger, before.node, id);
    if (!compared[ledger.cases()[id].workload] || earlier == reports(ledger, after.node, id)) continue;
    (earlier ? only_before : only_after).cases.push_back(id);
  }
  std::vector<Caveat> caveats;
  add_caveat(caveats, std::move(only_before));
  add_caveat(caveats, std::move(only_after));
  add_caveat(caveats, std::move(broken));
  add_crashes(caveats, ledger);
  return caveats;
}

void add_caveat(std::vector<Caveat>& caveats, Caveat caveat) {
  if (!caveat.nodes.empty() || !caveat.cases.empty()) caveats.push_back(std::move(caveat));
}

}  // namespace culprit::bisect
