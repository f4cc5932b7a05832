#include "report/nightly.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/markdown.hpp"
#include "report/terminal.hpp"
#include "report/words.hpp"

namespace culprit::report {
namespace {

constexpr std::string_view how_to_give_a_direction =
    "Give the case `better: higher` or `better: lower` under `cases:` in the config.";

std::string title_of(const Alert& alert, Occasion news) {
  if (news == Occasion::environment) return "Environment: " + headline(alert.cause);
  if (news == Occasion::regression) return "Regression: " + headline(alert.cause);
  return (news == Occasion::fix ? "Fixed: " : "Partly fixed: ") + headline(alert);
}

std::vector<std::string> notes_on_cause(const Alert& alert) {
  const auto& cause = alert.cause;
  switch (cause.by) {
    case Mover::commit:
      return {fmt::format("Confidence {}.", format_confidence(cause.finding.confidence))};
    case Mover::creep:
      return {"No one commit stands out: the time was lost a little at a time."};
    case Mover::unknown:
      return {fmt::format("The change is confirmed, but no commit is. To look again: culprit bisect {} {}",
                          short_hash(cause.from), short_hash(cause.to))};
    case Mover::force_push:
      return {"No new commit explains it. The force-push may have dropped a speed-up."};
    case Mover::machine:
      break;
  }
  auto notes = alert.differences;
  if (notes.empty()) notes = {"The GPU, its driver and clocks, the CPU and the compilers are as they were."};
  notes.insert(notes.begin(), fmt::format("The unchanged revision {} has moved, so no commit is to blame.",
                                          short_hash(cause.to)));
  return notes;
}

bool tells_of_a_gain(const Notice& notice) {
  return notice.event == Occasion::fix || notice.event == Occasion::partial_fix;
}

// The change that the notice is about.
const Move& subject_of(const Notice& notice) {
  return tells_of_a_gain(notice) ? notice.alert->gains.back() : notice.alert->cause;
}

std::string signature_of(const Notice& notice) {
  const auto& alert = *notice.alert;
  return fmt::format("Alert {} on {}, measured on {}. Evidence: culprit show {}", alert.id, alert.branch,
                     alert.testbed, subject_of(notice).job);
}

std::string accept_command(const Alert& alert) { return fmt::format("culprit alerts accept {}", alert.id); }

void draw_gain(Page& page, const Finding& gain) {
  page.gap();
  for (const auto& commit : gain.details) {
    page.line(shorten(short_hash(commit.commit) + "  " + printable(commit.subject), page_width - 2),
              Tone::plain, 2);
  }
  draw_cases(page, gain.cases, "before", "after");
}

std::string gain_markdown(const Finding& gain) {
  std::string blocks;
  for (const auto& commit : gain.details) blocks += commit.commit + " " + markdown::paragraph(commit.subject);
  return blocks + markdown::cases_table(gain.cases, "Before", "After");
}

}  // namespace

Notice notice_about(const Alert& alert, Occasion news) {
  Notice notice{.event = news, .title = title_of(alert, news), .alert = alert};
  if (!tells_of_a_gain(notice)) {
    notice.notes = notes_on_cause(alert);
    if (!alert.gains.empty()) notice.notes.push_back("Since then, " + headline(alert) + ".");
  }
  if (!std::ranges::all_of(alert.cases, [](const auto& one) { return one.direction_known || one.fails; }))
    notice.notes.push_back("This supposes that lower is better. " + std::string(how_to_give_a_direction));
  return notice;
}

Notice notice_of_fall(const Move& move) {
  const auto& cases = move.finding.cases;
  std::vector<std::string> labels;
  Notice notice{.event = Occasion::fall};
  for (const auto& change : cases) {
    labels.push_back(case_label(change, cases));
    notice.notes.push_back(fmt::format(
        "{} fell from {} to {} ({}).", labels.back(), format_value(change.before.value_or(0), change.unit),
        format_value(change.after.value_or(0), change.unit), change_text(change)));
  }
  notice.title = fmt::format("Not sure: {} fell with {}, which may be a regression", listing(labels, 2),
                             mover_text(move));
  notice.notes.push_back("Culprit does not know which way is better. " +
                         std::string(how_to_give_a_direction));
  notice.notes.push_back(fmt::format("Evidence: culprit show {}", move.job));
  return notice;
}

bool NightlyResult::has_regression() const {
  return std::ranges::count(notices, Occasion::regression, &Notice::event) > 0;
}

std::string headline(const NightlyResult& result) {
  if (result.head.empty()) return "Nothing was measured";
  const auto head = fmt::format("{} ({})", result.branch, short_hash(result.head));
  if (result.error) return "The night on " + head + " ended with an error";
  if (!result.finished) return "The budget ran out on " + head + ". The next night goes on from here";
  if (!result.base) return "First night: measured " + head + ", which later heads are compared with";
  const auto base = short_hash(*result.base);
  if (result.has_regression()) return head + " is newly slower";
  if (!result.unconfirmed.empty())
    return fmt::format("Not sure: {} looks slower than {}, but it could not be confirmed", head, base);
  if (std::ranges::count(result.notices, Occasion::fall, &Notice::event) > 0)
    return fmt::format("Not sure: a case fell on {} since {}, and lower may be worse", head, base);
  if (result.base == result.head) return "No new commits on " + head;
  return fmt::format("Nothing is newly slower on {} since {}", head, base);
}

void draw(Page& page, const Notice& notice) {
  page.gap();
  page.paragraph(notice.title, Tone::strong);
  if (tells_of_a_gain(notice)) {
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
  if (tells_of_a_gain(notice)) {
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
