#include "report/explain.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/terminal.hpp"
#include "report/words.hpp"

namespace culprit::report {
namespace {

constexpr std::size_t cause_indent = 4;
constexpr std::size_t detail_indent = 6;

std::vector<std::string> cells_of(const Evidence& evidence, const std::string& indent = "") {
  const auto value = [&](double number) {
    return evidence.unit == "%" ? fmt::format("{:.0f}%", number) : format_value(number, evidence.unit);
  };
  const bool has_ratio =
      evidence.before > 0 && evidence.after > 0 && evidence.before != evidence.after && evidence.unit != "%";
  return {indent + evidence.name, value(evidence.before), value(evidence.after),
          has_ratio ? format_ratio(evidence.after / evidence.before) : ""};
}

void draw_cause(Page& page, const Cause& cause) {
  page.paragraph(cause_text(cause), Tone::plain, cause_indent);
  std::vector<Row> rows;
  for (const auto& cells : evidence_rows(cause))
    rows.push_back({{cells[0]}, {cells[1]}, {cells[2]}, {cells[3], Tone::faint}});
  page.table(rows, "lrrr", detail_indent);
  if (!cause.lines.empty()) page.line("Lines that gained instructions:", Tone::plain, cause_indent);
  for (const auto& line : cause.lines) {
    const auto text =
        fmt::format("{:<+5} {}:{}  {}", line.after - line.before, line.file, line.line, line.text);
    page.line(shorten(printable(trim(text)), page_width - detail_indent), Tone::plain, detail_indent);
  }
  if (!cause.edits.empty()) page.paragraph(edits_text(cause.edits), Tone::plain, cause_indent, 2);
}

// "32", or "32 -> 40".
std::string both(const KernelPair& pair, auto text_of) {
  const std::string before = pair.before ? text_of(*pair.before) : "",
                    after = pair.after ? text_of(*pair.after) : "";
  return before.empty() || after.empty() || before == after ? std::max(before, after)
                                                            : before + " -> " + after;
}

void draw_kernels(Page& page, const TraceSummary& trace) {
  constexpr std::size_t most_rows = 12;
  constexpr std::size_t name_width = 24;
  const auto time = [](const std::optional<KernelUse>& use) {
    return use ? format_value(use->seconds / static_cast<double>(use->launches), "s") : "-";
  };
  std::vector<Row> rows(1);
  for (const auto* heading : {"a launch of", "blocks", "before", "after", "registers", "local"})
    rows[0].push_back({heading, Tone::faint});
  for (const auto& pair : trace.kernels) {
    if (rows.size() > most_rows) break;
    rows.push_back(
        {{shorten(printable(both(pair, [](const KernelUse& use) { return use.name; })), name_width)},
         {both(pair,
               [](const KernelUse& use) {
                 return std::to_string(1L * use.grid[0] * use.grid[1] * use.grid[2]);
               })},
         {time(pair.before)},
         {time(pair.after)},
         {both(pair, [](const KernelUse& use) { return std::to_string(use.registers); })},
         {both(pair, [](const KernelUse& use) {
           return use.local_bytes ? std::to_string(*use.local_bytes) : "-";
         })}});
  }
  page.gap();
  page.paragraph(fmt::format("The {} of {}:", count_of(std::ssize(trace.kernels), "kernel"),
                             trace.cases.empty() ? trace.workload : listing(trace.cases)),
                 Tone::plain, 2);
  page.table(rows, "lrrrrr", cause_indent);
}

}  // namespace

std::string cause_text(const Cause& cause) {
  // One traced run of each revision does not give the share to the percent.
  const long percent = std::lround(cause.share * 20) * 5;
  return fmt::format("{} That is {} of the slowdown.", cause.sentence,
                     percent == 100 ? "all" : fmt::format("about {}%", percent));
}

std::string edits_text(const std::vector<Edit>& edits) {
  std::vector<std::string> places;
  for (const auto& [file, first, last] : edits) {
    places.push_back(first == last ? fmt::format("{}:{}", file, first)
                                   : fmt::format("{}:{}-{}", file, first, last));
  }
  return "Changed in its source: " + listing(places) + ".";
}

std::string revert_text(const Revert& revert) {
  const auto subject = "Reverting it on " + revert.onto;
  if (!revert.conflicts.empty())
    return fmt::format("{} conflicts in {}.", subject, listing(revert.conflicts));
  if (revert.broken) return subject + " gives a tree that does not build or run.";
  if (!revert.recovered) return subject + " has an effect that could not be measured.";
  const auto percent = [](double share) { return std::lround(100 * share); };
  const bool has_range = revert.interval && (*revert.interval)[0] != (*revert.interval)[1];
  const auto range =
      has_range ? fmt::format(" ({} to {})", percent((*revert.interval)[0]), percent((*revert.interval)[1]))
                : "";
  return fmt::format("{} recovers {}% of the slowdown{}.", subject, percent(*revert.recovered), range);
}

std::string blame_text(Blame blame) {
  constexpr std::array sentences{"The code is to blame, and the toolchain is not.",
                                 "The toolchain is to blame, and the code is not.",
                                 "The code and the toolchain each have a part in it.",
                                 "Neither the code nor the toolchain does it alone: only the two together."};
  return sentences.at(static_cast<std::size_t>(blame));
}

std::vector<std::vector<std::string>> evidence_rows(const Cause& cause) {
  std::vector<std::vector<std::string>> rows;
  for (const auto& evidence : cause.evidence) rows.push_back(cells_of(evidence));
  for (const auto& opcode : cause.opcodes) rows.push_back(cells_of(opcode, "  "));
  return rows;
}

void draw_explanations(Page& page, const std::vector<Explanation>& explanations) {
  for (const auto& explanation : explanations) {
    page.gap();
    page.paragraph(fmt::format("Why {} is slower:", explanation.name), Tone::strong, 2);
    if (explanation.causes.empty()) page.paragraph(no_cause_text, Tone::plain, cause_indent);
    for (const auto& cause : explanation.causes) draw_cause(page, cause);
  }
}

void draw(Page& page, const ExplainResult& result) {
  page.paragraph(headline(result), Tone::strong);
  draw_cases(page, result.cases, revision_label(result.before), revision_label(result.after));
  draw_explanations(page, result.explanations);
  if (std::ranges::all_of(result.explanations, [](const auto& one) { return one.causes.empty(); })) {
    for (const auto& trace : result.traces) draw_kernels(page, trace);
  }
  draw_caveats(page, result.caveats);
  draw_cost(page, result.cost, result.job);
}

}  // namespace culprit::report
