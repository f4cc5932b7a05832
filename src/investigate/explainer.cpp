#include "investigate/explainer.hpp"

#include <algorithm>

#include "explain/diagnosis.hpp"
#include "explain/summary.hpp"
#include "gpu/disassembler.hpp"
#include "gpu/tracing.hpp"

namespace culprit::investigate {
namespace {

bool is_slower(const CaseChange& change) { return change.verdict == Verdict::slower; }

bool can_be_explained(const CaseChange& change) {
  return (is_slower(change) || change.verdict == Verdict::faster) && is_of_time(change);
}

// The stretches of `files` that these lines change.
std::vector<Edit> edits_in(const std::vector<git::ChangedLine>& lines, const std::set<std::string>& files) {
  std::vector<Edit> edits;
  for (const auto& [file, added, number, text] : lines) {
    if (!files.contains(file)) continue;
    const bool goes_on = !edits.empty() && edits.back().file == file && edits.back().last_line + 1 >= number;
    if (!goes_on) edits.push_back({file, number, number});
    if (added) edits.back().last_line = number;
  }
  return edits;
}

}  // namespace

Explainer::Explainer(engine::Workspace& workspace, engine::Job& job, Caveats& caveats)
    : workspace_(workspace),
      job_(job),
      caveats_(caveats),
      tracer_(gpu::find_tracer(process::own_program())) {}

Explainer::Account Explainer::explain(const Revision& before, const Revision& after, Changes cases,
                                      std::size_t most_cases) {
  const auto& config = workspace_.config;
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

Explainer::Account Explainer::survey(const Revision& before, const Revision& after) {
  std::vector<Task> tasks;
  for (std::size_t workload = 0; workload < workspace_.config.workloads.size(); ++workload)
    tasks.push_back({workload});
  return perform({before, after}, tasks);
}

Explainer::Account Explainer::perform(const Pair& pair, const std::vector<Task>& tasks) {
  Account account;
  for (const auto& task : tasks) {
    if (!tracer_) {
      remark(Caveat::no_tracer);
    } else if (workspace_.out_of_budget()) {
      remark(Caveat::no_time_to_trace);
    } else if (!barren_workloads_.contains(task.workload)) {
      try {
        perform(pair, task, account);
      } catch (const Error& error) {
        remark({Caveat::tracing_failed, error.what()});
      }
    }
  }
  return account;
}

void Explainer::perform(const Pair& pair, const Task& task, Account& account) {
  const TracedRun after(workspace_, job_, *tracer_, pair.after, task.workload, task.filter);
  if (!has_gpu_work(after)) {
    // Another case of the workload may still use the GPU.
    if (task.filter.empty() || !after.trace().problems.empty()) barren_workloads_.insert(task.workload);
    return;
  }
  const TracedRun before(workspace_, job_, *tracer_, pair.before, task.workload, task.filter);
  if (!has_gpu_work(before)) return;

  auto& summary = account.traces.emplace_back(explain::summarise_traces(before.trace(), after.trace()));
  summary.workload = workspace_.config.workloads.at(task.workload).name;
  summary.cases = task.filter;
  for (const auto& change : task.cases) {
    account.explanations.push_back(is_slower(change) ? diagnose(change, before, after)
                                                     : diagnose(change, after, before));
  }
}

Explanation Explainer::diagnose(const CaseChange& change, const TracedRun& fast, const TracedRun& slow) {
  Explanation explanation{change.workload, change.name, change.metric};
  for (const auto& cause : explain::diagnose(fast.trace(), slow.trace(), slowdown_of(change, fast, slow))) {
    explanation.causes.push_back(explain::to_report(cause));
    if (cause.kernel) look_inside(fast, slow, cause, explanation.causes.back());
  }
  return explanation;
}

bool Explainer::has_gpu_work(const TracedRun& run) {
  for (const auto& problem : run.trace().problems) remark({Caveat::told, problem});
  return std::ranges::any_of(run.trace().operations, gpu::on_gpu, &gpu::Operation::kind);
}

void Explainer::look_inside(const TracedRun& fast, const TracedRun& slow, const explain::Cause& cause,
                            Cause& described) {
  const auto disassembler = gpu::find_disassembler();
  if (!disassembler) return remark(Caveat::no_disassembler);
  try {
    const auto old_code =
        gpu::disassemble(*disassembler, fast.folder(), cause.kernel->before.operation.name, fast.sources());
    const auto new_code =
        gpu::disassemble(*disassembler, slow.folder(), cause.kernel->after.operation.name, slow.sources());
    explain::add_code(described, gpu::compare_code(old_code, new_code));
    std::set<std::string> files;
    for (const auto& line : new_code.lines) files.insert(line.file);
    if (!files.empty())
      described.edits = edits_in(workspace_.repository.changed_lines(fast.commit(), slow.commit()), files);
  } catch (const Error& error) {
    remark({Caveat::disassembly_failed, error.what()});
  }
}

void Explainer::remark(const Caveat& caveat) { append_new(caveats_, Caveats{caveat}); }

}  // namespace culprit::investigate
