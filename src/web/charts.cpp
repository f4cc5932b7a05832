#include "web/charts.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/averages.hpp"
#include "base/text.hpp"
#include "web/views.hpp"

namespace culprit::web {
namespace {

constexpr std::size_t widest_name = 22;

View runs_data(const RevisionRuns& runs, const Scale& scale) {
  return {{"name", shorten(printable(revision_label(runs.revision)), widest_name)},
          {"median", charted(median(runs.values), scale)},
          {"runs", each(runs.values, [&](double value) { return charted(value, scale); })}};
}

std::string tone_of(const CaseChange& change) {
  return change.verdict == Verdict::same ? "accent" : std::string(name_of(change.verdict));
}

// What the eye should take from the chart, which also serves those who cannot see it.
std::string overlap_text(const RevisionRuns& before, const RevisionRuns& after) {
  const auto [before_low, before_high] = std::ranges::minmax(before.values);
  const auto [after_low, after_high] = std::ranges::minmax(after.values);
  const auto counts =
      before.values.size() == after.values.size()
          ? count_of(std::ssize(after.values), "run") + " of each"
          : fmt::format("{} and {}", before.values.size(), count_of(std::ssize(after.values), "run"));
  const bool apart = after_low > before_high || after_high < before_low;
  return fmt::format("{}, taking turns, and their medians.{}", counts, apart ? " No overlap." : "");
}

}  // namespace

View range_chart(const CaseChange& change, const RangeRuns& range, const std::string& label) {
  const auto& revisions = range.revisions;
  // Runs that time out have no value, so the chart would show no change.
  if (revisions.size() < 3 || !change.before || !change.after) return {};
  const bool of_toolchains = revisions.front().revision.commit == revisions.back().revision.commit;
  const auto scale = scale_for(revisions.front().values.front(), change.unit);
  const auto commits = each(revisions, [&](const RevisionRuns& runs) {
    auto data = runs_data(runs, scale);
    const auto& [name, commit, toolchain] = runs.revision;
    data.update({{"name", of_toolchains ? shorten(printable(toolchain), widest_name) : short_hash(commit)},
                 {"position", runs.position},
                 {"subject", of_toolchains ? "" : printable(runs.subject)}});
    return data;
  });
  const View data{{"unit", printable(scale.unit)},
                  {"tone", tone_of(change)},
                  {"label", printable(label)},
                  {"suspects", range.suspects ? View(*range.suspects) : View()},
                  {"commits", commits}};
  return {{"role", "range"},
          {"heading", case_label(change.name, change.metric) + " along the range"},
          {"caption", fmt::format("Every run of the {} {}.", revisions.size(),
                                  of_toolchains ? "toolchains that were measured, in order"
                                                : "commits that were measured, oldest first")},
          {"data", script_json(data)}};
}

View runs_chart(const CaseChange& change, const std::vector<RevisionRuns>& columns,
                const std::string& heading) {
  if (columns.size() < 2) return {};
  const auto scale = scale_for(columns.front().values.front(), change.unit);
  const View data{{"unit", printable(scale.unit)},
                  {"tone", tone_of(change)},
                  {"columns", each(columns, [&](const auto& runs) { return runs_data(runs, scale); })}};
  return {{"role", "runs"},
          {"heading", heading},
          {"caption", overlap_text(columns.front(), columns.back())},
          {"data", script_json(data)}};
}

}  // namespace culprit::web
