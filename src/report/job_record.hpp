#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/page.hpp"
#include "report/results.hpp"

namespace culprit::report {

// What a job measured of one case on one revision.
struct CaseRuns {
  std::string workload;
  std::string name;
  std::string metric;
  std::string unit;
  std::vector<double> values;  // one for each run, in order

  static void fields(auto& self, auto&& field) {
    field("workload", self.workload);
    field("case", self.name);
    field("metric", self.metric);
    field("unit", self.unit);
    field("values", self.values);
  }
};

struct RevisionEvidence {
  std::string commit;
  std::string toolchain;
  std::string subject;
  bool built = true;
  std::string log;  // of its build
  long runs = 0;
  long failed_runs = 0;
  std::vector<CaseRuns> cases;  // those that decide

  static void fields(auto& self, auto&& field) {
    field("commit", self.commit);
    field("toolchain", self.toolchain);
    field("subject", self.subject);
    field("built", self.built);
    field("log", self.log);
    field("runs", self.runs);
    field("failed_runs", self.failed_runs);
    field("cases", self.cases);
  }
};

// A stored job. Its JSON is its result's, with these fields added.
struct JobRecord {
  std::int64_t job = 0;
  std::string kind;
  std::string state;
  std::string command;
  std::vector<RevisionEvidence> evidence;  // oldest commit first
  std::string result;                      // as it was printed for --json, or empty if there is none yet

  static void fields(auto& self, auto&& field) {
    field("job", self.job);
    field("kind", self.kind);
    field("state", self.state);
    field("command", self.command);
    field("evidence", self.evidence);
  }
};

// What a job that failed stores as its result.
struct Failure {
  struct Cause {
    std::string message;
    std::string hint;

    static void fields(auto& self, auto&& field) {
      field("message", self.message);
      field("hint", self.hint);
    }
  };

  Cause error;

  static void fields(auto& self, auto&& field) { field("error", self.error); }
};

void draw(Page& page, const JobRecord& record);

}  // namespace culprit::report
