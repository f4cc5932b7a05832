// What `init` and `doctor` answer.
#pragma once

#include "report/page.hpp"
#include "report/results.hpp"

namespace culprit::report {

struct InitResult {
  std::string file;
  std::string kind;  // "CMake", "Python"; empty if no build system was recognised
  std::vector<std::string> workloads;
  std::vector<std::string> next;  // commands to try

  static void fields(auto& self, auto&& field) {
    field("file", self.file);
    field("kind", self.kind);
    field("workloads", self.workloads);
    field("next", self.next);
  }
};

enum class Health { ok, warning, failed };
constexpr auto names(Health) { return std::to_array<std::string_view>({"ok", "warning", "failed"}); }

struct Check {
  std::string name;
  Health status = Health::ok;
  std::string detail;
  std::string hint;

  static void fields(auto& self, auto&& field) {
    field("name", self.name);
    field("status", self.status);
    field("detail", self.detail);
    field("hint", self.hint);
  }
};

// How a case behaves when nothing changes. Shares are fractions.
struct CaseNoise {
  CaseLevel level;
  double threshold = 0;
  double noise = 0;            // the spread between processes
  double smallest_change = 0;  // that a comparison shows 9 times in 10
  Cost bisection;              // an estimate, for a change of the threshold or else of the smallest size

  static void fields(auto& self, auto&& field) {
    CaseLevel::fields(self.level, field);
    field("threshold", self.threshold);
    field("noise", self.noise);
    field("smallest_change", self.smallest_change);
    field("bisection", self.bisection);
  }
};

struct DoctorResult {
  std::int64_t job = 0;
  Health status = Health::ok;  // the worst of the checks
  Revision revision;
  std::vector<Check> checks;
  std::vector<CaseNoise> cases;  // the noisiest first
  long commits = 0;              // in the range that the estimates assume
  std::vector<std::string> caveats;
  Cost cost;
  std::string testbed;

  static void fields(auto& self, auto&& field) {
    field("job", self.job);
    field("status", self.status);
    field("revision", self.revision);
    field("checks", self.checks);
    field("cases", self.cases);
    field("commits", self.commits);
    field("caveats", self.caveats);
    field("cost", self.cost);
    field("testbed", self.testbed);
  }
};

[[nodiscard]] std::string headline(const DoctorResult& result);

// A table with a heading, and what its last columns mean. There must be a case.
[[nodiscard]] std::vector<Row> noise_rows(const DoctorResult& result);
[[nodiscard]] std::string noise_legend(const DoctorResult& result);

void draw(Page& page, const InitResult& result);
void draw(Page& page, const DoctorResult& result);

}  // namespace culprit::report
