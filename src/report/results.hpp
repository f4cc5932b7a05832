// What jobs answer. Each `fields` lists a type's JSON form, which is also how a result is stored.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "report/explanation.hpp"

namespace culprit::report {

// Slower means worse and faster means better, whichever way the metric points.
enum class Verdict { same, slower, faster, unsure };
constexpr auto names(Verdict) {
  return std::to_array<std::string_view>({"same", "slower", "faster", "unsure"});
}

enum class Direction { regression, improvement };
constexpr auto names(Direction) { return std::to_array<std::string_view>({"regression", "improvement"}); }

enum class Outcome { found, narrowed, no_change, inconclusive };
constexpr auto names(Outcome) {
  return std::to_array<std::string_view>({"found", "narrowed", "no_change", "inconclusive"});
}

// Where the ends differ in both their code and their toolchain. `together` means that neither does it alone.
enum class Blame { code, toolchain, both, together };
constexpr auto names(Blame) {
  return std::to_array<std::string_view>({"code", "toolchain", "both", "together"});
}

template <typename Enum>
constexpr std::string_view name_of(Enum value) {
  return names(value)[static_cast<std::size_t>(value)];
}

struct Revision {
  std::string name;  // as the user gave it
  std::string commit;
  std::string toolchain;  // empty for the machine's own

  static void fields(auto& self, auto&& field) {
    field("name", self.name);
    field("commit", self.commit);
    field("toolchain", self.toolchain);
  }
};

struct ChangedFile {
  std::string path;
  long added = 0;
  long removed = 0;

  static void fields(auto& self, auto&& field) {
    field("path", self.path);
    field("added", self.added);
    field("removed", self.removed);
  }
};

struct CommitSummary {
  std::string commit;
  std::string subject;
  std::string author;
  std::string date;                // 2026-03-14
  std::vector<ChangedFile> files;  // only for a culprit

  static void fields(auto& self, auto&& field) {
    field("commit", self.commit);
    field("subject", self.subject);
    field("author", self.author);
    field("date", self.date);
    field("files", self.files);
  }
};

// How one case differs between two revisions.
struct CaseChange {
  std::string workload;
  std::string name;
  std::string metric;
  std::string unit;
  Verdict verdict = Verdict::unsure;
  std::optional<double> before;                   // empty where the runs time out
  std::optional<double> after;                    // likewise
  std::optional<double> ratio;                    // after / before; empty for a timeout or a rise from zero
  std::optional<std::array<double, 2>> interval;  // of the ratio
  bool higher_is_better = false;
  bool direction_known = true;  // if not, the verdict supposes that lower is better
  bool fails = false;           // the side without a value is one at which the tool reports a failure
  bool of_means = false;        // the runs' medians agree, so these are the means of their samples

  static void fields(auto& self, auto&& field) {
    field("workload", self.workload);
    field("case", self.name);
    field("metric", self.metric);
    field("unit", self.unit);
    field("verdict", self.verdict);
    field("before", self.before);
    field("after", self.after);
    field("ratio", self.ratio);
    field("interval", self.interval);
    field("higher_is_better", self.higher_is_better);
    field("direction_known", self.direction_known);
    field("fails", self.fails);
    field("of_means", self.of_means);
  }
};

[[nodiscard]] inline bool same_case(const CaseChange& one, const CaseChange& other) {
  return one.workload == other.workload && one.name == other.name && one.metric == other.metric &&
         one.unit == other.unit;
}

// Where a culprit that only moves submodules leads.
struct SubmoduleFinding {
  std::string path;                      // from the library's root
  std::optional<std::string> commit;     // set if there is one suspect
  std::vector<std::string> suspects;     // oldest first
  std::optional<CommitSummary> details;  // of `commit`

  static void fields(auto& self, auto&& field) {
    field("path", self.path);
    field("commit", self.commit);
    field("suspects", self.suspects);
    field("details", self.details);
  }
};

struct Finding {
  std::optional<std::string> commit;  // set if there is one suspect
  std::vector<std::string> suspects;  // oldest first
  Direction direction = Direction::regression;
  double confidence = 0;
  std::vector<CaseChange> cases;       // the largest change first
  std::vector<CommitSummary> details;  // of the first few suspects
  Revision before;                     // the last revision without the change
  Revision after;                      // the first that is sure to have it
  // A finding about toolchains has no commit among its suspects.
  std::optional<std::string> toolchain;  // set if there is one suspect
  std::vector<std::string> toolchain_suspects;
  std::vector<Explanation> explanations;
  std::optional<Revert> revert;
  std::optional<SubmoduleFinding> submodule;
  bool on_good_branch = false;  // the good end has this change, and the bad end never got it

  static void fields(auto& self, auto&& field) {
    field("commit", self.commit);
    field("suspects", self.suspects);
    field("direction", self.direction);
    field("confidence", self.confidence);
    field("cases", self.cases);
    field("details", self.details);
    field("before", self.before);
    field("after", self.after);
    field("toolchain", self.toolchain);
    field("toolchain_suspects", self.toolchain_suspects);
    field("explanations", self.explanations);
    field("revert", self.revert);
    // Only a finding inside a submodule is written with this key.
    if (self.submodule || !std::is_const_v<std::remove_reference_t<decltype(self)>>)
      field("submodule", self.submodule);
    field("on_good_branch", self.on_good_branch);
  }
};

// A commit that was built, and how a case stands there against the good end.
struct Point {
  std::string commit;
  long position = 0;  // how many commits of the range come before it, itself included
  std::optional<double> ratio;
  std::optional<std::string> toolchain;  // in a search along toolchains

  static void fields(auto& self, auto&& field) {
    field("commit", self.commit);
    field("position", self.position);
    field("ratio", self.ratio);
    field("toolchain", self.toolchain);
  }
};

// A change that is spread over many commits, none of which is to blame.
struct Creep {
  CaseChange change;
  std::vector<Point> profile;

  static void fields(auto& self, auto&& field) {
    field("change", self.change);
    field("profile", self.profile);
  }
};

// What a job really built and ran, over all its resumes.
struct Cost {
  long builds = 0;
  long runs = 0;
  double seconds = 0;        // from start to end, with Culprit's own work and waiting
  double build_seconds = 0;  // builds side by side each count
  double run_seconds = 0;

  static void fields(auto& self, auto&& field) {
    field("builds", self.builds);
    field("runs", self.runs);
    field("seconds", self.seconds);
    field("build_seconds", self.build_seconds);
    field("run_seconds", self.run_seconds);
  }
};

struct BisectResult {
  std::int64_t job = 0;
  Outcome outcome = Outcome::inconclusive;
  std::vector<Finding> findings;
  std::vector<CaseChange> unexplained;
  std::vector<Creep> creeps;
  std::vector<std::string> caveats;
  Cost cost;
  Revision good;
  Revision bad;
  long commits = 0;
  std::string testbed;
  std::vector<CaseChange> ends;       // every case, from the good end to the bad one
  std::vector<Point> measured;        // along the range, for the case that the search followed
  std::optional<std::string> resume;  // the command that goes on, if the budget ended the job
  std::optional<Blame> blame;

  static void fields(auto& self, auto&& field) {
    field("job", self.job);
    field("outcome", self.outcome);
    field("findings", self.findings);
    field("unexplained", self.unexplained);
    field("creeps", self.creeps);
    field("caveats", self.caveats);
    field("cost", self.cost);
    field("good", self.good);
    field("bad", self.bad);
    field("commits", self.commits);
    field("testbed", self.testbed);
    field("ends", self.ends);
    field("measured", self.measured);
    field("resume", self.resume);
    field("blame", self.blame);
  }
};

struct CompareResult {
  std::int64_t job = 0;
  Verdict verdict = Verdict::same;  // of all cases together; unsure if one only looks slower
  std::vector<CaseChange> cases;    // the worst first
  std::vector<std::string> caveats;
  Cost cost;
  Revision before;
  Revision after;
  std::string testbed;

  static void fields(auto& self, auto&& field) {
    field("job", self.job);
    field("verdict", self.verdict);
    field("cases", self.cases);
    field("caveats", self.caveats);
    field("cost", self.cost);
    field("before", self.before);
    field("after", self.after);
    field("testbed", self.testbed);
  }
};

struct CaseLevel {
  std::string workload;
  std::string name;
  std::string metric;
  std::string unit;
  double value = 0;  // the median over the runs
  long runs = 0;

  static void fields(auto& self, auto&& field) {
    field("workload", self.workload);
    field("case", self.name);
    field("metric", self.metric);
    field("unit", self.unit);
    field("value", self.value);
    field("runs", self.runs);
  }
};

struct MeasuredRevision {
  std::string commit;
  std::string toolchain;
  std::string subject;
  bool built = true;
  std::vector<CaseLevel> cases;

  static void fields(auto& self, auto&& field) {
    field("commit", self.commit);
    field("toolchain", self.toolchain);
    field("subject", self.subject);
    field("built", self.built);
    field("cases", self.cases);
  }
};

struct RunResult {
  std::int64_t job = 0;
  std::vector<MeasuredRevision> revisions;
  std::vector<std::string> caveats;
  Cost cost;
  std::string testbed;

  static void fields(auto& self, auto&& field) {
    field("job", self.job);
    field("revisions", self.revisions);
    field("caveats", self.caveats);
    field("cost", self.cost);
    field("testbed", self.testbed);
  }
};

}  // namespace culprit::report
