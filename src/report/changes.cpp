#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/history.hpp"
#include "report/terminal.hpp"
#include "wording/words.hpp"

namespace culprit::report {
namespace {

// `changes` are those that one bisect checks.
void draw_step(Page& page, std::span<const HistoryChange> changes, const SeriesLabels& label) {
  const HistoryCommit& commit = *changes.front().commit;
  page.gap();
  const auto heading = fmt::format("{}  {}  {}", commit_label(commit), day_of(commit), commit.subject);
  page.line(shorten(printable(trim(heading)), page_width), Tone::strong);
  std::vector<Row> rows;
  for (const auto& change : changes) {
    const bool worse = change.direction == Direction::regression;
    const Tone tone = !change.direction_known ? Tone::doubtful : worse ? Tone::bad : Tone::good;
    const auto* word = change.direction_known ? (worse ? "worse" : "better") : (worse ? "rose" : "fell");
    rows.push_back({{label(change)},
                    {format_value(change.before, change.unit)},
                    {"->"},
                    {format_value(change.after, change.unit)},
                    {change.ratio ? format_ratio(*change.ratio) : "", tone},
                    {word, tone}});
  }
  page.table(rows, "lrlrrl");
  page.line(changes.front().command, Tone::faint, 2);
}

}  // namespace

void draw(Page& page, const ChangesResult& result) {
  if (result.series == 0) return draw_empty_history(page);
  const auto& changes = result.changes;
  if (changes.empty()) {
    page.line(fmt::format("No step found in {} series.", result.series), Tone::strong);
  } else {
    page.line(fmt::format("{} in {} series, {} for the worse. Newest first:",
                          count_of(std::ssize(changes), "step"), result.series,
                          std::ranges::count(changes, Direction::regression, &HistoryChange::direction)),
              Tone::strong);
  }
  const SeriesLabels label(changes);
  for (auto last = changes.end(); last != changes.begin();) {
    auto first = last - 1;
    while (first != changes.begin() && (first - 1)->command == first->command) --first;
    draw_step(page, {first, last}, label);
    last = first;
  }
  draw_caveats(page, result.caveats);
}

}  // namespace culprit::report
