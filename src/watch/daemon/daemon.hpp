#pragma once

#include <functional>

#include "engine/workspace.hpp"

namespace culprit::watch {

struct DaemonRequest {
  std::function<config::Config()> read_config;  // at the start, and for each SIGHUP
  engine::Invocation nightly;                   // the command of one night
};

// Runs the scheduled nightlies and the queued jobs, one at a time, until SIGTERM or SIGINT. Each is a process
// of its own, so that nothing builds up in this one and a job's crash does not end it. It logs to standard
// error.
void run_daemon(const DaemonRequest& request);

}  // namespace culprit::watch
