#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/history.hpp"
#include "report/parts.hpp"
#include "report/results.hpp"
#include "wording/words.hpp"

namespace culprit::report {
namespace {

// `changes` are those that one bisect checks.
void add_step(Document& document, std::span<const HistoryChange> changes, const SeriesLabels& label) {
  const HistoryCommit& commit = *changes.front().commit;
  const auto heading = fmt::format("{}  {}  {}", commit_label(commit), day_of(commit), commit.subject);
  document.add(Heading{{std::string(trim(heading)), Tone::strong, 0, Fit::cut}});
  Table table{{{"", Column::names}, {}, {"", Column::words}, {}, {}, {"", Column::badges}}};
  for (const auto& change : changes) {
    const bool worse = change.direction == Direction::regression;
    const Tone tone = !change.direction_known ? Tone::doubtful : worse ? Tone::bad : Tone::good;
    const auto* word = change.direction_known ? (worse ? "worse" : "better") : (worse ? "rose" : "fell");
    table.rows.push_back({{label(change)},
                          {format_value(change.before, change.unit)},
                          {"->"},
                          {format_value(change.after, change.unit)},
                          {change.ratio ? format_ratio(*change.ratio) : "", tone},
                          {word, tone}});
  }
  document.add(std::move(table));
  document.line(changes.front().command, Tone::faint, 2);
}

}  // namespace

Document document_of(const ChangesResult& result) {
  if (result.series == 0) return document_of(HistoryResult{});
  const auto& changes = result.changes;
  const auto worse = std::ranges::count(changes, Direction::regression, &HistoryChange::direction);
  Document document(changes.empty()
                        ? fmt::format("No step found in {} series.", result.series)
                        : fmt::format("{} in {} series, {} for the worse. Newest first:",
                                      count_of(std::ssize(changes), "step"), result.series, worse));
  const SeriesLabels label(changes);
  for (auto last = changes.end(); last != changes.begin();) {
    auto first = last - 1;
    while (first != changes.begin() && (first - 1)->command == first->command) --first;
    add_step(document, {first, last}, label);
    last = first;
  }
  document.add(Notes{sentences_of(result.caveats)});
  return document;
}

}  // namespace culprit::report
