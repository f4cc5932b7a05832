// Each function adds one command to the program. Commands of a kind share the file that is named beside them.
#pragma once

#include "cli/command.hpp"
#include "model/results.hpp"

namespace culprit::engine {
struct Invocation;
}

namespace culprit::cli {

[[nodiscard]] inline int exit_code_of(Outcome outcome) {
  if (outcome == Outcome::found) return exit_code::ok;
  return outcome == Outcome::no_change ? exit_code::no_change : exit_code::unsure;
}

void add_demo(const Command& program, const engine::Invocation& invocation);
void add_bisect(const Command& program, const engine::Invocation& invocation);
void add_kernels(const Command& program, const engine::Invocation& invocation);
void add_parse(const Command& program);
void add_work(const Command& program);
void add_completion(const Command& program);
void add_manual(const Command& program);
void add_init(const Command& program);  // first_use.cpp
void add_doctor(const Command& program, const engine::Invocation& invocation);
void add_compare(const Command& program, const engine::Invocation& invocation);  // measuring.cpp
void add_explain(const Command& program, const engine::Invocation& invocation);
void add_isolate(const Command& program, const engine::Invocation& invocation);
void add_run(const Command& program, const engine::Invocation& invocation);
void add_nightly(const Command& program, const engine::Invocation& invocation);  // nightly.cpp
void add_daemon(const Command& program, const engine::Invocation& invocation);
void add_alerts(const Command& program);  // lists.cpp
void add_jobs(const Command& program);
void add_show(const Command& program);  // showing.cpp
void add_report(const Command& program);
void add_serve(const Command& program);
void add_history(const Command& program);  // queries.cpp
void add_changes(const Command& program);
void add_sql(const Command& program);
void add_import(const Command& program);  // transfer.cpp
void add_export(const Command& program);
void add_rename(const Command& program);  // upkeep.cpp
void add_drop(const Command& program);
void add_backup(const Command& program);
void add_gc(const Command& program);

}  // namespace culprit::cli
