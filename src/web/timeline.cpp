#include "web/timeline.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"
#include "config/case_policy.hpp"
#include "db/jobs.hpp"
#include "jobs/steps.hpp"
#include "report/job_result.hpp"
#include "report/words.hpp"

namespace culprit::web {
namespace {

// Noise blurs where a step lies, so one that is this near a finding is that finding.
constexpr long same_place = 2;

// As a job's result names it.
const std::string& name_of(const db::Testbed& testbed) {
  return testbed.gpu.empty() ? testbed.cpu : testbed.gpu;
}

}  // namespace

Timelines::Timelines(const Source& source)
    : config_(source.config), series_(db::list_series(source.database)), history_(source.database) {
  deciding_ = std::ranges::count_if(series_, [&](const auto& series) { return decides(series); });
  for (const auto& job : db::list_jobs(source.database)) {
    const auto [testbed, findings] = report::findings_in(job.result);
    for (const auto& finding : findings) {
      for (const auto& change : finding.cases) {
        blames_.emplace(CaseKey{testbed, change.workload, change.name, change.metric},
                        Blame{job.id, finding.suspects, change});
      }
    }
  }
}

bool Timelines::decides(const db::Series& series) const { return jobs::policy_of(config_, series).decides; }

Timeline Timelines::read(const db::Series& series, std::size_t newest) {
  Timeline timeline{history_.points(series)};
  auto& points = timeline.points;
  if (points.size() > newest) points.erase(points.begin(), points.end() - static_cast<long>(newest));
  add_findings(series, timeline);
  add_steps(series, timeline);
  add_environment_changes(timeline);
  std::ranges::stable_sort(timeline.marks, {}, &Mark::point);
  return timeline;
}

void Timelines::add_findings(const db::Series& series, Timeline& timeline) const {
  const auto& points = timeline.points;
  const auto [first, end] =
      blames_.equal_range({name_of(series.testbed), series.workload, series.case_name, series.metric});
  for (auto entry = first; entry != end; ++entry) {
    const auto& [job, suspects, change] = entry->second;
    const auto last =
        std::find_if(points.rbegin(), points.rend(), [&, &blamed = suspects](const db::Point& point) {
          return std::ranges::count(blamed, commit_of(point).hash) > 0;
        });
    if (last == points.rend()) continue;
    const auto point = static_cast<std::size_t>(points.rend() - last - 1);
    if (std::ranges::count(timeline.marks, point, &Mark::point) > 0) continue;
    const auto note = suspects.size() == 1 ? fmt::format("Confirmed by job {}", job)
                                           : fmt::format("Narrowed to {} by job {}",
                                                         count_of(std::ssize(suspects), "commit"), job);
    timeline.marks.push_back({Mark::Kind::finding, point, change.verdict, change.ratio, note, job});
  }
}

void Timelines::add_steps(const db::Series& series, Timeline& timeline) const {
  for (const auto& step : jobs::find_steps(config_, series, timeline.points, deciding_)) {
    const auto verdict = step.worse ? report::Verdict::slower : report::Verdict::faster;
    const bool is_known = std::ranges::any_of(timeline.marks, [&](const Mark& mark) {
      return mark.kind == Mark::Kind::finding && mark.verdict == verdict &&
             std::abs(static_cast<long>(mark.point) - static_cast<long>(step.point)) <= same_place;
    });
    if (is_known) continue;
    timeline.marks.push_back({Mark::Kind::step, step.point, verdict, step.ratio(),
                              "Seen in the stored timings, and not confirmed"});
  }
}

void Timelines::add_environment_changes(Timeline& timeline) const {
  const auto& points = timeline.points;
  for (std::size_t point = 1; point < points.size(); ++point) {
    if (points[point].setup == points[point - 1].setup) continue;
    timeline.marks.push_back(
        {.kind = Mark::Kind::environment,
         .point = point,
         .note = jobs::difference(setup_of(points[point - 1]), setup_of(points[point]))});
  }
}

std::string change_text(const Mark& mark, const db::Series& series) {
  if (mark.kind == Mark::Kind::environment) return "environment";
  const bool worse = mark.verdict == report::Verdict::slower;
  const std::string word = series.unit == "s" ? (worse ? "slower" : "faster") : (worse ? "worse" : "better");
  return mark.ratio ? report::format_ratio(*mark.ratio) + " " + word : word;
}

}  // namespace culprit::web
