#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "db/history.hpp"
#include "report/page.hpp"
#include "web/job_runs.hpp"
#include "web/source.hpp"
#include "wording/job_result.hpp"

namespace culprit::web {

// The views of the parts that jobs' results are made of. A view is null where there is nothing to show.
class ResultView {
 public:
  // Both must outlive this.
  ResultView(const Source& source, const JobRecord& record);

  // For finding.html. `measured` places the commits of its range.
  [[nodiscard]] View finding(const Finding& finding, std::span<const Point> measured) const;

  // For changes.html: the cases that moved, and then the others, folded away if they are many.
  [[nodiscard]] View changes(const Changes& cases, const std::string& before, const std::string& after) const;

  // For charts.html: the runs of the leading cases on both revisions.
  [[nodiscard]] View runs_charts(const Changes& cases, const Revision& before, const Revision& after) const;

  // For charts.html: one case along a range in which nobody is blamed.
  [[nodiscard]] View range_charts(const CaseChange& change, std::span<const Point> measured) const;

 private:
  [[nodiscard]] View suspect(const CommitSummary& commit, const std::string& within) const;
  [[nodiscard]] View finding_charts(const Finding& finding, std::span<const Point> measured) const;
  [[nodiscard]] View change_rows(std::span<const CaseChange> cases, const Changes& among) const;
  [[nodiscard]] std::string address_of(const CaseChange& change) const;

  const Source& source_;
  JobRuns runs_;
  std::vector<db::Series> series_;  // of the job's testbed; none for a page that stands alone
};

// For explanation.html. `cases` holds those that are explained.
[[nodiscard]] View explanations_view(const std::vector<Explanation>& explanations, const Changes& cases);

// For figures.html: one of the terminal's tables, with a heading and then rows of a name and figures.
[[nodiscard]] View figures_view(const std::vector<report::Row>& rows);

}  // namespace culprit::web
