// Picks from a job's journal the runs that its charts show.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "db/journal.hpp"
#include "report/job_record.hpp"

namespace culprit::web {

// One case on one revision: a value for each run, in their order. Never empty.
struct RevisionRuns {
  Revision revision;
  std::string subject;
  long position = 0;  // along the range
  std::vector<double> values;
};

// The runs of one search.
struct RangeRuns {
  std::vector<RevisionRuns> revisions;          // by position
  std::optional<std::array<long, 2>> suspects;  // the first one's position and the last one's
};

// Whether a finding has this revision among its suspects.
[[nodiscard]] bool is_suspect(const Finding& finding, const std::string& commit,
                              const std::string& toolchain);

// Where a revision lies among the points of a search, if it is one of them.
[[nodiscard]] std::optional<long> position_in(std::span<const Point> measured, const std::string& commit,
                                              const std::string& toolchain);

class JobRuns {
 public:
  // `record` must outlive this.
  JobRuns(const db::Database& database, const JobRecord& record);

  [[nodiscard]] std::optional<Testbed> testbed() const;

  // The search that led to a finding. `measured` places its commits, or else their dates do.
  [[nodiscard]] RangeRuns along_range(const Finding& finding, std::span<const Point> measured) const;

  // The search that measured a case on the most revisions, for a change that nobody is blamed for.
  [[nodiscard]] RangeRuns widest_search(const CaseChange& change, std::span<const Point> measured) const;

  // The fresh runs that confirmed a finding: each parent's, then the culprit's. Nothing if there are none.
  [[nodiscard]] std::vector<RevisionRuns> confirming(const Finding& finding) const;

  // The rounds that hold both revisions. Nothing if none does.
  [[nodiscard]] std::vector<RevisionRuns> side_by_side(const CaseChange& change, const Revision& before,
                                                       const Revision& after) const;

 private:
  using Rounds = std::vector<const Round*>;

  [[nodiscard]] Rounds rounds_of(const std::string& stage) const;
  [[nodiscard]] Rounds confirming_rounds(const Finding& finding) const;
  [[nodiscard]] std::vector<RevisionRuns> runs_in(const Rounds& rounds, const CaseChange& change) const;

  const JobRecord& record_;
  std::vector<Round> rounds_;
};

}  // namespace culprit::web
