#include "report/alerts.hpp"

#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "base/text.hpp"
#include "wording/alerts.hpp"
#include "wording/words.hpp"

namespace culprit::report {
namespace {

Tone tone_of_state(AlertState state) {
  constexpr std::array tones{Tone::bad, Tone::good, Tone::faint, Tone::doubtful};
  return tones.at(static_cast<std::size_t>(state));
}

void draw_entry(Page& page, const Alert& alert) {
  constexpr std::size_t indent = 2, most_suspects = 3;
  page.gap();
  page.line(
      fmt::format("Alert {}, {}, from {} on {}", alert.id, name_of(alert.state), alert.opened, alert.branch),
      tone_of_state(alert.state));
  page.paragraph(alert.gains.empty() ? headline(alert) : headline(alert.cause), Tone::plain, indent, indent);
  const auto& suspects = alert.cause.finding.details();
  for (const auto& suspect : std::span(suspects).first(std::min(suspects.size(), most_suspects))) {
    const auto line = short_hash(alert.commit.value_or(suspect.commit)) + "  " + printable(suspect.subject);
    page.line(shorten(line, page_width - indent), Tone::faint, indent);
  }
  if (alert.cause.finding.suspects().size() > most_suspects)
    page.line(fmt::format("All of them: culprit show {}", alert.cause.job), Tone::faint, indent);
  for (const auto& difference : alert.differences) page.paragraph(difference, Tone::plain, indent, indent);
  if (alert.gains.empty()) return;
  page.paragraph(alert.state == AlertState::fixed
                     ? "Fixed by " + gainer_text(alert)
                     : fmt::format("Left after {}: {}", gainer_text(alert), effects_text(alert.cases)),
                 Tone::plain, indent, indent);
}

}  // namespace

void draw(Page& page, const AlertList& list) {
  if (list.alerts.empty()) page.line("There are no alerts.");
  for (const auto& alert : list.alerts) draw_entry(page, alert);
}

}  // namespace culprit::report
