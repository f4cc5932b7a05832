// Each function adds one command to the program, and lives in the file of that name.
#pragma once

#include "cli/command.hpp"

namespace culprit::engine {
struct Invocation;
}

namespace culprit::cli {

void add_backup(const Command& program);
void add_bisect(const Command& program, const engine::Invocation& invocation);
void add_changes(const Command& program);
void add_compare(const Command& program, const engine::Invocation& invocation);
void add_completion(const Command& program);
void add_demo(const Command& program, const engine::Invocation& invocation);
void add_doctor(const Command& program, const engine::Invocation& invocation);
void add_drop(const Command& program);
void add_export(const Command& program);
void add_gc(const Command& program);
void add_history(const Command& program);
void add_import(const Command& program);
void add_init(const Command& program);
void add_manual(const Command& program);
void add_parse(const Command& program);
void add_rename(const Command& program);
void add_explain(const Command& program, const engine::Invocation& invocation);
void add_report(const Command& program);
void add_run(const Command& program, const engine::Invocation& invocation);
void add_nightly(const Command& program, const engine::Invocation& invocation);
void add_daemon(const Command& program, const engine::Invocation& invocation);
void add_alerts(const Command& program);
void add_jobs(const Command& program);
void add_serve(const Command& program);
void add_show(const Command& program);
void add_sql(const Command& program);
void add_work(const Command& program);

}  // namespace culprit::cli
