#include "jobs/caveats.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/lists.hpp"
#include "report/words.hpp"

namespace culprit::jobs {
namespace {

using CaveatKind = bisect::Caveat::Kind;

// {0} is the caveat's cases, {1} its revisions, {2} its workloads, {3} and {4} the ends.
std::string_view wording(CaveatKind kind) {
  switch (kind) {
    case CaveatKind::only_before:
      return "Only {3} reports {0}, so {4} cannot be compared with it there.";
    case CaveatKind::only_after:
      return "Only {4} reports {0}, so {3} cannot be compared with it there.";
    case CaveatKind::too_noisy:
      return "The runs of {0} are too noisy to tell a change from none. A larger --threshold or a quieter "
             "machine would help.";
    case CaveatKind::slow_runs:
      return "Most runs of {0} are as fast as they were, but far slower ones are more common at {4}. To "
             "search "
             "for that, have each run print several samples, so that their mean shows it.";
    case CaveatKind::unconfirmed:
      return "The search for what moved {0} led to {1}, but fresh runs have not proved it, so no commit is "
             "blamed.";
    case CaveatKind::build_offset:
      return "The difference in {0} at {1} is no larger than that between two builds of one revision, so no "
             "commit is blamed.";
    case CaveatKind::stale_build:
      return "Clean builds of {1} did not perform like the first ones, so the search went on without any "
             "cache. The compiler cache or an incremental build misses a dependency, or a kept build is "
             "older than a change to this machine: `culprit gc --all` removes those.";
    case CaveatKind::before_good_end:
      return "The branch of {3} has itself moved {0} since it parted from {4}.";
    case CaveatKind::unusable:
      return "Stepped around {1}, which did not build or run.";
    case CaveatKind::crashes:
      return "Some runs of {1} crashed, and were repeated.";
    case CaveatKind::workloads_broken:
      return "Left out the workload {2}, which fails at {1}.";
    case CaveatKind::budget_spent:
      break;
  }
  return "The budget ran out before the job was done.";
}

std::string listed(const std::vector<std::size_t>& ids,
                   const std::function<std::string(std::size_t)>& label) {
  std::vector<std::string> labels;
  for (const auto id : ids) labels.push_back(label(id));
  return report::listing(std::move(labels));
}

std::vector<std::string> sentences_of(const std::vector<bisect::Caveat>& caveats,
                                      const Experiment& experiment, bisect::NodeId before,
                                      bisect::NodeId after) {
  const auto case_label = [&](bisect::CaseId id) { return experiment.cases().label(id); };
  const auto node_label = [&](bisect::NodeId node) {
    return report::revision_label(experiment.revision(node));
  };
  const auto workload_label = [&](std::size_t id) {
    return experiment.job().workspace().config.workloads.at(id).name;
  };
  std::vector<std::string> sentences;
  for (auto caveat : caveats) {
    // An end is not stepped around: its workload is left out, which has a caveat of its own.
    if (caveat.kind == CaveatKind::unusable) {
      std::erase_if(caveat.nodes, [&](bisect::NodeId node) { return node == before || node == after; });
      if (caveat.nodes.empty()) continue;
    }
    sentences.push_back(fmt::format(fmt::runtime(wording(caveat.kind)), listed(caveat.cases, case_label),
                                    listed(caveat.nodes, node_label),
                                    listed(caveat.workloads, workload_label), node_label(before),
                                    node_label(after)));
  }
  return sentences;
}

}  // namespace

Judged judge(const Experiment& experiment, const std::vector<bisect::Change>& changes,
             const std::vector<bisect::Caveat>& caveats, bisect::NodeId before, bisect::NodeId after) {
  Judged judged{experiment.cases().describe(changes), sentences_of(caveats, experiment, before, after)};
  for (const auto& doubts :
       {experiment.output().weigh(experiment.revision(before), experiment.revision(after), judged.cases),
        experiment.cases().doubts(judged.cases)}) {
    append(judged.caveats, doubts.caveats);
    judged.may_hide_a_change |= doubts.may_hide_a_change;
  }
  return judged;
}

bool note_budget(std::vector<bisect::Caveat>& caveats, bool done) {
  const bool noted = std::ranges::count(caveats, CaveatKind::budget_spent, &bisect::Caveat::kind) > 0;
  if (done && !noted) return true;
  if (!noted) caveats.push_back({CaveatKind::budget_spent});
  // What is open for lack of time is not known to be noisy.
  std::erase_if(caveats, [](const auto& caveat) { return caveat.kind == CaveatKind::too_noisy; });
  return false;
}

}  // namespace culprit::jobs
