// Several revisions against a first one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/page.hpp"
#include "report/results.hpp"

namespace culprit::report {

struct RevisionColumn {
  Revision revision;
  Verdict verdict = Verdict::same;
  // Of the cases' ratios, each turned so that over 1 is worse. Only cases with a ratio in every column count.
  std::optional<double> geometric_mean;
  std::vector<CaseChange> cases;  // the worst first

  static void fields(auto& self, auto&& field) {
    field("revision", self.revision);
    field("verdict", self.verdict);
    field("geometric_mean", self.geometric_mean);
    field("cases", self.cases);
  }
};

struct RevisionTable {
  std::int64_t job = 0;
  Verdict verdict = Verdict::same;  // the worst of the columns'
  std::vector<CaseChange> cases;    // each at its worst, the worst first
  std::vector<RevisionColumn> columns;
  std::vector<std::string> caveats;
  Cost cost;
  Revision before;
  std::string testbed;

  static void fields(auto& self, auto&& field) {
    field("job", self.job);
    field("verdict", self.verdict);
    field("cases", self.cases);
    field("columns", self.columns);
    field("caveats", self.caveats);
    field("cost", self.cost);
    field("before", self.before);
    field("testbed", self.testbed);
  }
};

// Joins comparisons that all start from one revision.
[[nodiscard]] RevisionTable tabulate(const std::vector<CompareResult>& comparisons);

[[nodiscard]] std::string headline(const RevisionTable& table);

// "main@cuda-13.0: geometric mean +4.1%".
[[nodiscard]] std::string column_title(const RevisionColumn& column);

// The heading, a row for each case, and the geometric means. Tones repeat what the marks say.
[[nodiscard]] std::vector<Row> rows_of(const RevisionTable& table);

inline constexpr const char* table_legend = "~ marks a change within the threshold, ? one that is not sure.";

void draw(Page& page, const RevisionTable& table);

}  // namespace culprit::report
