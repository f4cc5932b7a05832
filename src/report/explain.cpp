#include "report/explain.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/terminal.hpp"
#include "wording/words.hpp"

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

Row heading_row(std::initializer_list<const char*> headings) {
  Row row;
  for (const auto* heading : headings) row.push_back({heading, Tone::faint});
  return row;
}

Row kernel_row(const KernelPair& pair) {
  using Use = const KernelUse&;
  const auto time = [](const std::optional<KernelUse>& use) {
    return use ? format_value(use->seconds / static_cast<double>(use->launches), "s") : "-";
  };
  const auto product = [](const std::array<int, 3>& sizes) {
    return std::to_string(1L * sizes[0] * sizes[1] * sizes[2]);
  };
  return {{both(pair, [](Use use) { return use.name; })},
          {both(pair, [&](Use use) { return product(use.grid); })},
          {time(pair.before)},
          {time(pair.after)},
          {both(pair, [](Use use) { return std::to_string(use.registers); })},
          {both(pair, [](Use use) { return use.local_bytes ? std::to_string(*use.local_bytes) : "-"; })},
          {both(pair, [](Use use) { return std::to_string(use.shared_bytes); })},
          {both(pair, [&](Use use) { return product(use.block); })},
          {both(pair,
                [](Use use) { return use.occupancy ? fmt::format("{:.0f}%", 100 * *use.occupancy) : "-"; })},
          {both(pair, [](Use use) { return std::to_string(use.launches); })}};
}

// A terminal has room for the first columns of the first kernels.
void draw_kernels(Page& page, const TraceSummary& trace) {
  constexpr std::size_t most_kernels = 12;
  constexpr std::size_t name_width = 24;
  constexpr std::string_view alignment = "lrrrrr";
  auto rows = kernel_rows(trace);
  rows.resize(std::min(rows.size(), most_kernels + 1));
  for (auto& row : rows) {
    row.resize(alignment.size());
    row.front().text = shorten(printable(row.front().text), name_width);
  }
  page.gap();
  page.paragraph(kernels_title(trace) + ":", Tone::plain, 2);
  page.table(rows, alignment, cause_indent);
  if (const long more = std::ssize(trace.kernels) + 1 - std::ssize(rows); more > 0)
    page.line("and " + count_of(more, "shorter one"), Tone::faint, cause_indent);
}

}  // namespace

std::pair<std::string, std::string> column_headings(const Finding& finding) {
  if (finding.commit()) return {"parent", "culprit"};
  if (!finding.suspects().empty() || finding.before.toolchain.empty()) return {"before", "after"};
  return {finding.before.toolchain, finding.after.toolchain};
}

Framing framing_of(const Explanation& explanation, std::span<const CaseChange> cases) {
  const bool is_gain = std::ranges::any_of(cases, [&](const CaseChange& change) {
    return change.verdict == Verdict::faster && change.workload == explanation.workload &&
           change.name == explanation.name && change.metric == explanation.metric;
  });
  if (is_gain) return {"is slower without this change", "With it", "Without it"};
  return {"is slower", "Before", "After"};
}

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

std::string kernels_title(const TraceSummary& trace) {
  return fmt::format("The {} of {}", count_of(std::ssize(trace.kernels), "kernel"),
                     trace.cases.empty() ? trace.workload : listing(trace.cases));
}

std::vector<Row> kernel_rows(const TraceSummary& trace) {
  std::vector<Row> rows{heading_row({"a launch of", "blocks", "before", "after", "registers", "local",
                                     "shared", "threads", "occupancy", "launches"})};
  std::ranges::transform(trace.kernels, std::back_inserter(rows), kernel_row);
  return rows;
}

std::vector<Row> total_rows(const TraceSummary& trace) {
  std::vector<Row> rows{heading_row({"in one traced run", "before", "after"})};
  for (const auto& total : trace.totals) {
    const auto cells = cells_of(total);
    rows.push_back({{cells[0]}, {cells[1]}, {cells[2]}});
  }
  return rows;
}

void draw_explanations(Page& page, const std::vector<Explanation>& explanations,
                       std::span<const CaseChange> cases) {
  for (const auto& explanation : explanations) {
    page.gap();
    page.paragraph(fmt::format("Why {} {}:", explanation.name, framing_of(explanation, cases).claim),
                   Tone::strong, 2);
    if (explanation.causes.empty()) page.paragraph(no_cause_text, Tone::plain, cause_indent);
    for (const auto& cause : explanation.causes) draw_cause(page, cause);
  }
}

void draw(Page& page, const ExplainResult& result) {
  page.paragraph(headline(result), Tone::strong);
  draw_cases(page, result.cases, revision_label(result.before), revision_label(result.after));
  draw_explanations(page, result.explanations, result.cases);
  if (std::ranges::all_of(result.explanations, [](const auto& one) { return one.causes.empty(); })) {
    for (const auto& trace : result.traces) draw_kernels(page, trace);
  }
  draw_caveats(page, result.caveats);
  draw_cost(page, result.cost, result.job);
}

}  // namespace culprit::report
