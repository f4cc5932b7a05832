#include "report/checkup.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/duration.hpp"
#include "base/text.hpp"
#include "report/terminal.hpp"
#include "wording/words.hpp"

namespace culprit::report {
namespace {

constexpr std::size_t most_noise_rows = 20;  // --json has them all
constexpr std::size_t detail_column = 19;

void draw_check(Page& page, const Check& check) {
  constexpr std::array tones{Tone::plain, Tone::doubtful, Tone::bad};
  const auto lines = split_lines(check.detail);
  page.paragraph(fmt::format("{:<9}{:<8}{}", name_of(check.status), check.name, lines.front()),
                 tones.at(static_cast<std::size_t>(check.status)), 2, detail_column - 2);
  for (std::size_t i = 1; i < lines.size(); ++i) page.line(lines[i], Tone::plain, 4);
  if (!check.hint.empty()) page.paragraph("hint: " + check.hint, Tone::plain, detail_column);
}

std::string percent_text(double share) { return fmt::format("{:.1f}%", 100 * share); }

void draw_noise(Page& page, const DoctorResult& result) {
  auto rows = noise_rows(result);
  rows.resize(std::min(rows.size(), most_noise_rows + 1));
  page.gap();
  page.table(rows, "lrrrrr");
  if (const long more = std::ssize(result.cases) + 1 - std::ssize(rows); more > 0) {
    page.line("and " + count_of(more, "quieter case"), Tone::faint, 2);
  }
  page.gap();
  page.paragraph(noise_legend(result), Tone::faint, 2);
}

}  // namespace

std::vector<Row> noise_rows(const DoctorResult& result) {
  std::vector<Row> rows{{{""}, {"value"}, {"noise"}, {"can see"}, {"runs"}, {"bisection"}}};
  for (auto& heading : rows.front()) heading.tone = Tone::faint;
  for (const auto& one : result.cases) {
    rows.push_back({{case_label(one.level.name, one.level.metric)},
                    {format_value(one.level.value, one.level.unit)},
                    {percent_text(one.noise)},
                    {one.noise == 0 ? "any" : percent_text(one.smallest_change),
                     one.smallest_change > one.threshold ? Tone::doubtful : Tone::plain},
                    {std::to_string(one.bisection.runs)},
                    {format_duration(Seconds(one.bisection.seconds))}});
  }
  return rows;
}

std::string noise_legend(const DoctorResult& result) {
  return fmt::format(
      "The last two columns estimate a bisection of {} ({}) for the smallest change that "
      "counts and can be seen. A larger change takes fewer runs.",
      count_of(result.commits, "commit"), count_of(result.cases.front().bisection.builds, "build"));
}

void draw(Page& page, const InitResult& result) {
  page.paragraph(
      fmt::format("Wrote {}{}", result.file, result.kind.empty() ? "" : " for a " + result.kind + " project"),
      Tone::strong);
  page.gap();
  if (result.kind.empty())
    page.paragraph("No build system was recognised: fill in build.command.", Tone::doubtful, 2);
  if (result.workloads.empty()) {
    page.paragraph("No benchmark was found: fill in the workload's command.", Tone::doubtful, 2);
  } else {
    page.paragraph("Workloads: " + listing(result.workloads) + ". Check that they are what you want timed.",
                   Tone::plain, 2);
  }
  page.gap();
  page.line("Next:");
  for (const auto& command : result.next) page.line(command, Tone::plain, 2);
}

void draw(Page& page, const DoctorResult& result) {
  page.paragraph(headline(result), Tone::strong);
  page.gap();
  for (const auto& check : result.checks) draw_check(page, check);
  if (!result.cases.empty()) draw_noise(page, result);
  draw_caveats(page, result.caveats);
  draw_cost(page, result.cost, result.job);
}

}  // namespace culprit::report
