#include "web/timeline.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"
#include "config/case_policy.hpp"
#include "db/jobs.hpp"
#include "history/steps.hpp"
#include "wording/job_result.hpp"
#include "wording/words.hpp"

namespace culprit::web {
namespace {

// Noise blurs where a step lies, so one that is this near a finding is that finding.
constexpr long same_place = 2;

// As a job's result names it.
const std::string& name_of(const Testbed& testbed) { return testbed.gpu.empty() ? testbed.cpu : testbed.gpu; }

}  // namespace

Timelines::Timelines(const Source& source)
    : config_(source.config), series_(db::list_series(source.database)), history_(source.database) {
  deciding_ = std::ranges::count_if(series_, [&](const auto& series) { return decides(series); });
  for (const auto& job : db::list_jobs(source.database)) {
    const auto [testbed, findings] = findings_in(job.result);
    for (const auto& finding : findings) {
      for (const auto& change : finding.cases) {
        blames_.emplace(CaseKey{testbed, change.workload, change.name, change.metric},
                        Blame{job.id, finding.suspects(), change});
      }
    }
  }
}

bool Timelines::decides(const db::Series& series) const {
  return history::policy_of(config_, series).decides;
}

Timeline Timelines::read(const db::Series& series, std::size_t newest) {
  Timeline timeline{history_.points(series)};
  leave_out_trials(timeline);
  add_findings(series, timeline);
  add_steps(series, timeline);
  add_environment_changes(timeline);
  std::ranges::stable_sort(timeline.marks, {}, &Mark::point);

  auto& points = timeline.points;
  const std::size_t older = points.size() - std::min(points.size(), newest);
  points.erase(points.begin(), points.begin() + static_cast<long>(older));
  std::erase_if(timeline.marks, [&](const Mark& mark) { return mark.point < older; });
  for (auto& mark : timeline.marks) mark.point -= older;
  return timeline;
}

// A search of toolchains measures old commits under other compilers, and one line through them all would
// zigzag. So the stretch that the usual toolchain covers is left to it. A history of one commit has no such
// stretch.
void Timelines::leave_out_trials(Timeline& timeline) const {
  std::map<std::string_view, std::vector<std::size_t>> commits;  // by toolchain
  for (const auto& point : timeline.points) commits[setup_of(point).toolchain].push_back(point.commit);
  if (commits.size() < 2) return;
  const auto& usual =
      *std::ranges::max_element(commits, {}, [](const auto& one) { return one.second.size(); });
  const auto first = usual.second.front(), last = usual.second.back();
  if (first == last) return;
  timeline.trials = static_cast<long>(std::erase_if(timeline.points, [&](const db::Point& point) {
    return setup_of(point).toolchain != usual.first && point.commit >= first && point.commit <= last;
  }));
}

// Several jobs may have found one change. The one that narrowed it furthest stands for them.
void Timelines::add_findings(const db::Series& series, Timeline& timeline) const {
  const auto& points = timeline.points;
  const auto [first, end] =
      blames_.equal_range({name_of(series.testbed), series.workload, series.case_name, series.metric});
  std::vector<const Blame*> blames;
  for (auto entry = first; entry != end; ++entry) blames.push_back(&entry->second);
  std::ranges::stable_sort(blames, {}, [](const Blame* blame) { return blame->suspects.size(); });

  for (const auto* blame : blames) {
    const auto is_suspect = [&](const db::Point& point) {
      return std::ranges::count(blame->suspects, commit_of(point).hash) > 0;
    };
    const auto last = std::find_if(points.rbegin(), points.rend(), is_suspect);
    if (last == points.rend()) continue;
    const auto point = static_cast<std::size_t>(points.rend() - last - 1);
    const auto verdict = blame->change.verdict;
    const bool is_known = std::ranges::any_of(timeline.marks, [&](const Mark& mark) {
      return mark.point == point || (mark.verdict == verdict && is_suspect(points[mark.point]));
    });
    if (is_known) continue;
    const long suspects = std::ssize(blame->suspects);
    const auto note = suspects == 1
                          ? fmt::format("Confirmed by job {}", blame->job)
                          : fmt::format("Narrowed by job {} to {} commits, of which this is the last",
                                        blame->job, suspects);
    timeline.marks.push_back({Mark::Kind::finding, point, verdict, blame->change.ratio, note, blame->job,
                              suspects, !lacks_direction(blame->change)});
  }
}

void Timelines::add_steps(const db::Series& series, Timeline& timeline) const {
  for (const auto& step : history::find_steps(config_, series, timeline.points, deciding_)) {
    const auto verdict = step.worse ? Verdict::slower : Verdict::faster;
    const bool is_known = std::ranges::any_of(timeline.marks, [&](const Mark& mark) {
      return mark.kind == Mark::Kind::finding && mark.verdict == verdict &&
             std::abs(static_cast<long>(mark.point) - static_cast<long>(step.point)) <= same_place;
    });
    if (is_known) continue;
    timeline.marks.push_back({.kind = Mark::Kind::step,
                              .point = step.point,
                              .verdict = verdict,
                              .ratio = step.ratio(),
                              .note = "Seen in the stored timings, and not confirmed",
                              .direction_known = history::policy_of(config_, series).direction_known});
  }
}

void Timelines::add_environment_changes(Timeline& timeline) const {
  const auto& points = timeline.points;
  for (std::size_t point = 1; point < points.size(); ++point) {
    if (points[point].setup == points[point - 1].setup) continue;
    timeline.marks.push_back(
        {.kind = Mark::Kind::environment,
         .point = point,
         .note = history::difference(setup_of(points[point - 1]), setup_of(points[point]))});
  }
}

std::string_view tone_of(const Mark& mark) {
  return culprit::name_of(mark.direction_known ? mark.verdict : Verdict::unsure);
}

std::string change_text(const Mark& mark, const db::Series& series) {
  if (mark.kind == Mark::Kind::environment) return "environment";
  const bool worse = mark.verdict == Verdict::slower;
  const std::string word = !mark.direction_known ? (worse ? "rose" : "fell")
                           : series.unit == "s"  ? (worse ? "slower" : "faster")
                                                 : (worse ? "worse" : "better");
  return mark.ratio ? format_ratio(*mark.ratio) + " " + word : word;
}

}  // namespace culprit::web
