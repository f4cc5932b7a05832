#pragma once

#include "base/interrupt.hpp"
#include "engine/workspace.hpp"
#include "report/progress.hpp"

namespace culprit::cli {

// Calls `work` with a workspace and `arguments`, with its progress on standard error, and returns its result.
// An interrupt unwinds it, so that its job can be resumed.
auto in_workspace(config::Config config, const engine::Invocation& invocation, auto work,
                  const auto&... arguments) {
  catch_interrupts();
  report::Progress progress(stderr);
  engine::Workspace workspace(std::move(config), invocation,
                              [&](const Event& event) { progress.show(event); });
  return work(workspace, arguments...);
}

}  // namespace culprit::cli
