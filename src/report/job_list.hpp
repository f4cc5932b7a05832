#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/page.hpp"

namespace culprit::report {

struct JobSummary {
  std::int64_t id = 0;
  std::string kind;
  std::string state;  // as stored, or "died" for a running job whose process is gone
  std::string command;
  std::string created;  // 2026-03-14T02:00:00Z, as are the next two
  std::optional<std::string> started;
  std::optional<std::string> finished;
  double seconds = 0;
  std::string summary;  // its answer, its error or how far it is; empty if it has none of them

  static void fields(auto& self, auto&& field) {
    field("id", self.id);
    field("kind", self.kind);
    field("state", self.state);
    field("command", self.command);
    field("created", self.created);
    field("started", self.started);
    field("finished", self.finished);
    field("seconds", self.seconds);
    field("summary", self.summary);
  }
};

struct JobList {
  std::vector<JobSummary> jobs;  // newest first

  static void fields(auto& self, auto&& field) { field("jobs", self.jobs); }
};

// What `bisect --queue` answers.
struct QueuedJob {
  std::int64_t job = 0;
  std::string state = "queued";
  long ahead = 0;  // jobs in the queue before it
  bool daemon_running = false;

  static void fields(auto& self, auto&& field) {
    field("job", self.job);
    field("state", self.state);
    field("ahead", self.ahead);
    field("daemon_running", self.daemon_running);
  }
};

void draw(Page& page, const JobList& list);
void draw(Page& page, const QueuedJob& queued);

}  // namespace culprit::report
