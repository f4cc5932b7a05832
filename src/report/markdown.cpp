#include "report/markdown.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/explain.hpp"
#include "wording/caveats.hpp"
#include "wording/words.hpp"

namespace culprit::report {
namespace markdown {
namespace {

// GitHub refuses a comment of over 65,536 characters.
constexpr std::size_t most_markdown_rows = 50;
constexpr std::size_t most_caveats = 20;
constexpr std::size_t widest_name = 160;

using Rows = std::vector<std::vector<std::string>>;

std::string name_cell(const std::string& name) { return code(shorten(printable(name), widest_name)); }

std::string rest(std::size_t shown, std::size_t all, const char* noun) {
  return all > shown ? paragraph("And " + count_of(static_cast<long>(all - shown), noun) + ".") : "";
}

bool has_moved(const CaseChange& change) { return change.verdict != Verdict::same; }

// `among` is what the cases' names must be told apart from.
std::string table_of(const Changes& cases, const Changes& among, const std::string& before,
                     const std::string& after) {
  if (cases.empty()) return "";
  Rows rows{{"Case", escape(before), escape(after), "Change", "Interval", "Verdict"}};
  for (const auto& change : cases) {
    if (rows.size() > most_markdown_rows) break;
    const std::string stress = change.verdict == Verdict::slower ? "**" : "";
    rows.push_back({name_cell(case_label(change, among)), escape(level_text(change, change.before)),
                    escape(level_text(change, change.after)),
                    change.ratio ? stress + change_text(change) + stress : "", interval_text(change),
                    stress + verdict_text(change) + stress});
  }
  return table(rows, "lrrrll") + rest(rows.size() - 1, cases.size(), "more case");
}

std::string commit_item(const CommitSummary& commit, const std::string& where) {
  const auto files = commit.files.empty() ? "" : ", " + files_text(commit.files);
  return fmt::format("- {} {} ({})\n", commit.commit, escape(commit.subject),
                     escape(where + commit.author + ", " + commit.date + files));
}

std::string suspects_list(const Finding& finding) {
  std::string list;
  for (const auto& commit : finding.details()) list += commit_item(commit, "");
  if (const auto* submodule = finding.as<InSubmodule>()) {
    for (const auto& commit : submodule->inside.details)
      list += commit_item(commit, "in " + submodule->path + ", ");
  }
  return (list.empty() ? "" : list + "\n") +
         rest(finding.details().size(), finding.suspects().size(), "more suspect");
}

std::string cause_blocks(const Cause& cause, const Framing& framing) {
  Rows figures{{"", framing.fast, framing.slow, "Change"}}, lines{{"Instructions gained", "Line", "Source"}};
  for (auto cells : evidence_rows(cause)) {
    for (auto& cell : cells) cell = escape(cell);
    figures.push_back(std::move(cells));
  }
  for (const auto& line : cause.lines) {
    lines.push_back({std::to_string(line.after - line.before),
                     escape(fmt::format("{}:{}", line.file, line.line)), name_cell(line.text)});
  }
  return paragraph(cause_text(cause)) + (figures.size() > 1 ? table(figures, "lrrr") : "") +
         (lines.size() > 1 ? table(lines, "rll") : "") +
         (cause.edits.empty() ? "" : paragraph(edits_text(cause.edits)));
}

std::string creep_table(const Creep& creep) {
  Rows rows{{"Commit", name_cell(case_label(creep.change.name, creep.change.metric))}};
  for (const auto& point : creep.profile)
    rows.push_back({escape(point_label(point)), point.ratio ? format_ratio(*point.ratio) : ""});
  return table(rows, "lr");
}

std::string levels_table(const MeasuredRevision& revision) {
  if (!revision.built) return paragraph("It does not build.");
  Rows rows{{"Case", "Value", "Runs"}};
  for (const auto& level : revision.cases) {
    if (rows.size() > most_markdown_rows) break;
    rows.push_back({name_cell(case_label(level.name, level.metric)),
                    escape(format_value(level.value, level.unit)), std::to_string(level.runs)});
  }
  return table(rows, "lrr") + rest(rows.size() - 1, revision.cases.size(), "more case");
}

}  // namespace

std::string cases_table(const Changes& cases, const std::string& before, const std::string& after) {
  return table_of(cases, cases, before, after);
}

std::string moved_cases_first(const Changes& cases, const Revision& before, const Revision& after) {
  Changes moved, same;
  std::ranges::partition_copy(cases, std::back_inserter(moved), std::back_inserter(same), has_moved);
  const auto table_for = [&](const auto& some) {
    return table_of(some, cases, revision_label(before), revision_label(after));
  };
  if (same.empty()) return table_for(moved);
  return table_for(moved) +
         folded(count_of(std::ssize(same), "case") + " within the threshold", table_for(same));
}

std::string figures_table(const std::vector<Row>& rows) {
  Rows cells;
  for (const auto& row : rows) {
    const bool is_case = !cells.empty() && row.front().tone != Tone::strong;
    if (is_case && cells.size() > most_markdown_rows) continue;
    auto& texts = cells.emplace_back();
    for (const auto& cell : row) {
      const auto text = is_case && texts.empty() ? name_cell(cell.text) : escape(cell.text);
      texts.push_back(cell.tone == Tone::bad || cell.tone == Tone::strong ? "**" + text + "**" : text);
    }
  }
  return table(cells, "l" + std::string(rows.front().size() - 1, 'r')) +
         rest(cells.size(), rows.size(), "more row");
}

std::string explanations_text(const std::vector<Explanation>& explanations, const Changes& cases) {
  std::string text;
  for (const auto& explanation : explanations) {
    const auto framing = framing_of(explanation, cases);
    text += fmt::format("**Why {} {}**\n\n", name_cell(explanation.name), framing.claim);
    if (explanation.causes.empty()) text += paragraph(no_cause_text);
    for (const auto& cause : explanation.causes) text += cause_blocks(cause, framing);
  }
  return text;
}

std::string finding_body(const Finding& finding) {
  const auto [before, after] = column_headings(finding);
  return suspects_list(finding) + cases_table(finding.cases, before, after) +
         explanations_text(finding.explanations, finding.cases) +
         (finding.revert ? paragraph(revert_text(*finding.revert)) : "");
}

std::string caveats_list(const Caveats& caveats) {
  const auto shown = std::min(caveats.size(), most_caveats);
  std::string list;
  for (std::size_t i = 0; i < shown; ++i) list += "- " + escape(sentence_of(caveats[i])) + "\n";
  return list.empty() ? "" : "**Notes**\n\n" + list + "\n" + rest(shown, caveats.size(), "more note");
}

std::string cost_line(const Cost& cost, std::int64_t job, const std::string& testbed) {
  return fmt::format("<sub>Culprit job {} on {}: {}.</sub>\n\n", job, escape(testbed), cost_text(cost));
}

}  // namespace markdown

std::string to_markdown(const BisectResult& result) {
  using namespace markdown;
  auto text = heading(3, headline(result));
  if (result.blame) text += paragraph(blame_text(*result.blame));
  for (const auto& finding : result.findings) {
    if (result.findings.size() > 1) text += heading(4, headline(finding));
    text += finding_body(finding);
  }
  if (result.findings.empty()) {
    text += moved_cases_first(result.ends, result.good, result.bad);
  } else if (!result.unexplained.empty()) {
    text += paragraph("Left unexplained between the ends:") +
            cases_table(result.unexplained, "Expected", revision_label(result.bad));
  }
  for (const auto& creep : result.creeps) text += creep_table(creep);
  return text + caveats_list(result.caveats) + cost_line(result.cost, result.job, result.testbed);
}

std::string to_markdown(const CompareResult& result) {
  using namespace markdown;
  // Uncommitted files have a hash that nobody else knows.
  const auto name = [](const Revision& one) { return one.name == "WORKTREE" ? one.name : one.commit; };
  return heading(3, headline(result)) +
         fmt::format("{} against {}.\n\n", name(result.after), name(result.before)) +
         moved_cases_first(result.cases, result.before, result.after) + caveats_list(result.caveats) +
         cost_line(result.cost, result.job, result.testbed);
}

std::string to_markdown(const RunResult& result) {
  using namespace markdown;
  auto text = heading(3, headline(result));
  for (const auto& revision : result.revisions) {
    const auto name = revision_label({.commit = revision.commit, .toolchain = revision.toolchain});
    text += heading(4, name + " " + revision.subject) + levels_table(revision);
  }
  return text + caveats_list(result.caveats) + cost_line(result.cost, result.job, result.testbed);
}

}  // namespace culprit::report
