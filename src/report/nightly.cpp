#include "report/nightly.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/markdown.hpp"
#include "report/terminal.hpp"
#include "wording/alerts.hpp"
#include "wording/words.hpp"

namespace culprit::report {
namespace {

// The change that the notice is about.
const Move& subject_of(const Notice& notice) {
  return notice.tells_of_a_gain() ? notice.alert->gains.back() : notice.alert->cause;
}

std::string signature_of(const Notice& notice) {
  const auto& alert = *notice.alert;
  return fmt::format("Alert {} on {}, measured on {}. Evidence: culprit show {}", alert.id, alert.branch,
                     alert.testbed, subject_of(notice).job);
}

std::string accept_command(const Alert& alert) { return fmt::format("culprit alerts accept {}", alert.id); }

void draw_gain(Page& page, const Finding& gain) {
  page.gap();
  for (const auto& commit : gain.details()) {
    page.line(shorten(short_hash(commit.commit) + "  " + printable(commit.subject), page_width - 2),
              Tone::plain, 2);
  }
  draw_cases(page, gain.cases, "before", "after");
}

std::string gain_markdown(const Finding& gain) {
  std::string blocks;
  for (const auto& commit : gain.details())
    blocks += commit.commit + " " + markdown::paragraph(commit.subject);
  return blocks + markdown::cases_table(gain.cases, "Before", "After");
}

}  // namespace

void draw(Page& page, const Notice& notice) {
  page.gap();
  page.paragraph(notice.title, Tone::strong);
  if (notice.tells_of_a_gain()) {
    draw_gain(page, subject_of(notice).finding);
  } else if (notice.alert) {
    draw_finding(page, subject_of(notice).finding);
  }
  if (notice.event == Occasion::partial_fix) {
    page.gap();
    page.line("What is left:", Tone::plain, 2);
    draw_cases(page, notice.alert->cases, "original", "now");
  }
  page.gap();
  for (const auto& note : notice.notes) page.paragraph(note, Tone::plain, 2);
  if (!notice.alert) return;
  page.paragraph(signature_of(notice), Tone::faint, 2);
  if (notice.alert->state == AlertState::open)
    page.line("If it is intended: " + accept_command(*notice.alert), Tone::faint, 2);
}

void draw(Page& page, const NightlyResult& result) {
  page.paragraph(headline(result), Tone::strong);
  if (!result.cases.empty())
    draw_cases(page, result.cases, short_hash(*result.base), short_hash(result.head));
  for (const auto& finding : result.findings) {
    if (finding.direction != Direction::improvement) continue;
    page.gap();
    page.paragraph(headline(finding), Tone::good, 2);
  }
  for (const auto& notice : result.notices) draw(page, notice);
  draw_caveats(page, result.caveats);
  if (result.job != 0) draw_cost(page, result.cost, result.job);
}

std::string to_markdown(const Notice& notice) {
  auto text = markdown::heading(2, notice.title);
  if (notice.tells_of_a_gain()) {
    text += gain_markdown(subject_of(notice).finding);
  } else if (notice.alert) {
    text += markdown::finding_body(subject_of(notice).finding);
  }
  if (notice.event == Occasion::partial_fix)
    text +=
        markdown::paragraph("What is left:") + markdown::cases_table(notice.alert->cases, "Original", "Now");
  for (const auto& note : notice.notes) text += markdown::paragraph(note);
  if (!notice.alert) return text;
  text += markdown::paragraph(signature_of(notice));
  if (notice.alert->state == AlertState::open)
    text += "If it is intended: " + markdown::code(accept_command(*notice.alert)) + "\n";
  return text;
}

}  // namespace culprit::report
