#include "report/alerts.hpp"

#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/words.hpp"

namespace culprit::report {
namespace {

std::string gainer_text(const Alert& alert) {
  return alert.gains.empty() ? "the branch" : mover_text(alert.gains.back());
}

Tone tone_of(AlertState state) {
  constexpr std::array tones{Tone::bad, Tone::good, Tone::faint, Tone::doubtful};
  return tones.at(static_cast<std::size_t>(state));
}

void draw_entry(Page& page, const Alert& alert) {
  constexpr std::size_t indent = 2, most_suspects = 3;
  page.gap();
  page.line(
      fmt::format("Alert {}, {}, from {} on {}", alert.id, name_of(alert.state), alert.opened, alert.branch),
      tone_of(alert.state));
  page.paragraph(alert.gains.empty() ? headline(alert) : headline(alert.cause), Tone::plain, indent, indent);
  const auto& suspects = alert.cause.finding.details;
  for (const auto& suspect : std::span(suspects).first(std::min(suspects.size(), most_suspects))) {
    const auto line = short_hash(alert.commit.value_or(suspect.commit)) + "  " + printable(suspect.subject);
    page.line(shorten(line, page_width - indent), Tone::faint, indent);
  }
  if (alert.cause.finding.suspects.size() > most_suspects)
    page.line(fmt::format("All of them: culprit show {}", alert.cause.job), Tone::faint, indent);
  for (const auto& difference : alert.differences) page.paragraph(difference, Tone::plain, indent, indent);
  if (alert.gains.empty()) return;
  page.paragraph(alert.state == AlertState::fixed
                     ? "Fixed by " + gainer_text(alert)
                     : fmt::format("Left after {}: {}", gainer_text(alert), effects_text(alert.cases)),
                 Tone::plain, indent, indent);
}

}  // namespace

std::string mover_text(const Move& move) {
  const auto from = short_hash(move.from), to = short_hash(move.to);
  switch (move.by) {
    case Mover::commit:
      return move.finding.commit ? short_hash(*move.finding.commit)
                                 : "one of " + count_of(std::ssize(move.finding.suspects), "commit");
    case Mover::creep:
      return fmt::format("many small steps in {}..{}", from, to);
    case Mover::unknown:
      return fmt::format("something in {}..{}", from, to);
    case Mover::force_push:
      return fmt::format("the force-push from {} to {}", from, to);
    case Mover::machine:
      break;
  }
  return "the machine";
}

std::string effects_text(const std::vector<CaseChange>& cases) {
  if (cases.empty()) return "nothing";
  const long others = std::ssize(cases) - 1;
  return effect_text(cases.front()) + (others > 0 ? ", and " + count_of(others, "more case") : "");
}

std::string headline(const Move& move) {
  return fmt::format("{} made {}", mover_text(move), effects_text(move.finding.cases));
}

std::string headline(const Alert& alert) {
  if (alert.gains.empty())
    return fmt::format("{} made {}", mover_text(alert.cause), effects_text(alert.cases));
  const auto culprit = alert.commit ? short_hash(*alert.commit) : mover_text(alert.cause);
  if (alert.state != AlertState::fixed) {
    return fmt::format("{} won back part of what {} lost. Left: {}", gainer_text(alert), culprit,
                       effects_text(alert.cases));
  }
  std::vector<std::string> labels;
  for (const auto& change : alert.cases) labels.push_back(case_label(change, alert.cases));
  if (std::ranges::all_of(alert.cases, &CaseChange::fails))
    return fmt::format("{} repaired {}, which {} made fail", gainer_text(alert), listing(labels, 2), culprit);
  return fmt::format("{} won back what {} lost in {}", gainer_text(alert), culprit, listing(labels, 2));
}

void draw(Page& page, const AlertList& list) {
  if (list.alerts.empty()) page.line("There are no alerts.");
  for (const auto& alert : list.alerts) draw_entry(page, alert);
}

}  // namespace culprit::report
