#include "jobs/explainer.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "gpu/diagnosis.hpp"
#include "gpu/disassembler.hpp"
#include "gpu/tracing.hpp"
#include "jobs/stored_run.hpp"
#include "jobs/trace_report.hpp"

namespace culprit::jobs {
namespace {

bool is_slower(const report::CaseChange& change) { return change.verdict == report::Verdict::slower; }

// A trace says where time goes, and nothing of a metric such as memory.
bool can_be_explained(const report::CaseChange& change) {
  return (is_slower(change) || change.verdict == report::Verdict::faster) && change.ratio > 0 &&
         (change.higher_is_better ? change.unit.ends_with("/s") : change.unit == "s");
}

gpu::Slowdown slowdown_of(const report::CaseChange& change, const TracedRun& fast, const TracedRun& slow) {
  const double ratio = std::max(*change.ratio, 1 / *change.ratio);
  if (change.higher_is_better) return {ratio};
  return {ratio, std::min(change.before, change.after), fast.value_of(change), slow.value_of(change)};
}

}  // namespace

Explainer::Explainer(Job& job, std::vector<std::string>& caveats)
    : job_(job), caveats_(caveats), tracer_(gpu::find_tracer(process::own_program())) {}

Explainer::Account Explainer::explain(const report::Revision& before, const report::Revision& after,
                                      std::vector<report::CaseChange> cases, std::size_t most_cases) {
  const auto& config = job_.workspace().config;
  std::ranges::stable_partition(cases, is_slower);
  std::vector<Task> tasks;
  for (const auto& change : cases) {
    if (!can_be_explained(change)) continue;
    if (most_cases-- == 0) break;
    const auto workload = workload_named(config, change.workload);
    // A case that is traced alone cannot be taken for another.
    std::vector<std::string> filter;
    if (!config.workloads.at(workload).filter.empty()) filter = {change.name};
    auto task = std::ranges::find_if(
        tasks, [&](const Task& one) { return one.workload == workload && one.filter == filter; });
    if (task == tasks.end()) task = tasks.insert(task, {workload, filter});
    task->cases.push_back(change);
  }
  return perform({before, after}, tasks);
}

Explainer::Account Explainer::survey(const report::Revision& before, const report::Revision& after) {
  std::vector<Task> tasks;
  for (std::size_t workload = 0; workload < job_.workspace().config.workloads.size(); ++workload)
    tasks.push_back({workload});
  return perform({before, after}, tasks);
}

Explainer::Account Explainer::perform(const Pair& pair, const std::vector<Task>& tasks) {
  Account account;
  for (const auto& task : tasks) {
    if (!tracer_) {
      remark(
          "There is no explanation: this Culprit has no tracer. Build it where CUPTI's headers are "
          "installed.");
    } else if (job_.out_of_budget()) {
      remark("The budget ran out before the explanation.");
    } else if (!barren_workloads_.contains(task.workload)) {
      try {
        perform(pair, task, account);
      } catch (const Error& error) {
        remark(fmt::format("There is no explanation: {}.", error.what()));
      }
    }
  }
  return account;
}

void Explainer::perform(const Pair& pair, const Task& task, Account& account) {
  const TracedRun after(job_, *tracer_, pair.after, task.workload, task.filter);
  if (!has_gpu_work(after)) {
    // Another case of the workload may still use the GPU.
    if (task.filter.empty() || !after.trace().problems.empty()) barren_workloads_.insert(task.workload);
    return;
  }
  const TracedRun before(job_, *tracer_, pair.before, task.workload, task.filter);
  if (!has_gpu_work(before)) return;

  auto& summary = account.traces.emplace_back(summarise_traces(before.trace(), after.trace()));
  summary.workload = job_.workspace().config.workloads.at(task.workload).name;
  summary.cases = task.filter;
  for (const auto& change : task.cases) {
    account.explanations.push_back(is_slower(change) ? diagnose(change, before, after)
                                                     : diagnose(change, after, before));
  }
}

report::Explanation Explainer::diagnose(const report::CaseChange& change, const TracedRun& fast,
                                        const TracedRun& slow) {
  report::Explanation explanation{change.workload, change.name, change.metric};
  for (const auto& cause : gpu::diagnose(fast.trace(), slow.trace(), slowdown_of(change, fast, slow))) {
    explanation.causes.push_back(to_report(cause));
    if (cause.kernel) look_inside(fast, slow, cause, explanation.causes.back());
  }
  return explanation;
}

bool Explainer::has_gpu_work(const TracedRun& run) {
  for (const auto& problem : run.trace().problems) remark(problem);
  return std::ranges::any_of(run.trace().operations, gpu::on_gpu, &gpu::Operation::kind);
}

void Explainer::look_inside(const TracedRun& fast, const TracedRun& slow, const gpu::Cause& cause,
                            report::Cause& described) {
  const auto disassembler = gpu::find_disassembler();
  if (!disassembler)
    return remark("With nvdisasm on the PATH, the explanation would compare the kernels' instructions.");
  try {
    const auto old_code =
        gpu::disassemble(*disassembler, fast.folder(), cause.kernel->before.operation.name, fast.sources());
    const auto new_code =
        gpu::disassemble(*disassembler, slow.folder(), cause.kernel->after.operation.name, slow.sources());
    add_code(described, gpu::compare_code(old_code, new_code));
    std::set<std::string> files;
    for (const auto& line : new_code.lines) files.insert(line.file);
    if (!files.empty())
      described.edits = edits_in(job_.workspace().repository.patch(fast.commit(), slow.commit()), files);
  } catch (const Error& error) {
    remark(fmt::format("The kernels' instructions were not compared: {}.", error.what()));
  }
}

void Explainer::remark(const std::string& sentence) {
  if (std::ranges::count(caveats_, sentence) == 0) caveats_.push_back(sentence);
}

}  // namespace culprit::jobs
