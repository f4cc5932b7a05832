#include "report/markdown.hpp"

#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "base/text.hpp"
#include "wording/words.hpp"

namespace culprit::report {
namespace {

using markdown::escape;

// GitHub refuses a comment of over 65,536 characters.
constexpr std::size_t most_markdown_rows = 50;
constexpr std::size_t most_notes = 20;
constexpr std::size_t widest_name = 160;

std::string rest_text(std::size_t left_out, const std::string& noun) {
  return left_out > 0 ? "And " + count_of(static_cast<long>(left_out), noun) + ".\n\n" : "";
}

std::string row_text(const Row& row, const std::vector<Column>& columns) {
  std::string text = "|";
  for (std::size_t i = 0; i < row.size(); ++i) {
    const bool is_stressed = row[i].tone == Tone::bad || row[i].tone == Tone::strong;
    const auto safe = columns[i].kind == Column::names && !is_stressed
                          ? markdown::code(shorten(printable(row[i].text), widest_name))
                          : escape(row[i].text);
    text += fmt::format(" {0}{1}{0} |", is_stressed && !safe.empty() ? "**" : "", safe);
  }
  return text + "\n";
}

std::string table_text(const Table& table, std::span<const Row> rows) {
  if (rows.empty()) return "";
  std::string text = "|", rule = "|";
  for (const auto& column : table.columns) {
    text += " " + escape(column.heading) + " |";
    rule += column.kind == Column::figures ? "--:|" : ":--|";
  }
  text += "\n" + rule + "\n";
  const auto shown = std::min(rows.size(), most_markdown_rows);
  for (const auto& row : rows.first(shown)) text += row_text(row, table.columns);
  if (!table.total.empty()) text += row_text(table.total, table.columns);
  return text + "\n" + rest_text(rows.size() - shown, table.rest);
}

// Each block ends with an empty line.
struct MarkdownDrawer {
  std::string text;

  void operator()(const Text& one) { text += escape(one.text) + "\n\n"; }

  void operator()(const Heading& heading) {
    const auto words = escape(heading.words());
    text +=
        heading.rank == Heading::minor ? "**" + words + "**" : std::string(heading.rank, '#') + " " + words;
    text += "\n\n";
  }

  void operator()(const Table& whole) {
    const auto table = whole.as_shown(in_markdown);
    const std::span rows(table.rows);
    text += table_text(table, rows.first(rows.size() - table.minor_rows));
    if (table.minor_rows == 0) return;
    (*this)(Edge{Edge::fold, true, table.fold});
    text += table_text(table, rows.last(table.minor_rows));
    (*this)(Edge{Edge::fold, false});
  }

  void operator()(const Commits& commits) {
    const auto where = commits.submodule.empty() ? "" : "in " + commits.submodule + ", ";
    for (const auto& commit : commits.listed) {
      text += fmt::format("- {} {} ({})\n", commit.commit, escape(commit.subject),
                          escape(where + join(byline_of(commit), ", ")));
    }
    text += (commits.listed.empty() ? "" : "\n") + rest_text(commits.unlisted, "more suspect");
  }

  void operator()(Code code) {
    for (auto& line : code.lines) {
      if (line.fit == Fit::cut) line.text = shorten(printable(line.text), widest_name);
    }
    text += markdown::code_block(code.text(), code.language);
  }

  void operator()(const Command& one) {
    text += escape(one.label.text) + ": " + markdown::code(one.command) + "\n\n";
  }

  void operator()(const Notes& notes) {
    if (notes.sentences.empty()) return;
    const auto shown = std::min(notes.sentences.size(), most_notes);
    text += "**Notes**\n\n";
    for (std::size_t i = 0; i < shown; ++i) text += "- " + escape(notes.sentences[i]) + "\n";
    text += "\n" + rest_text(notes.sentences.size() - shown, "more note");
  }

  void operator()(const Signature& signature) {
    text += fmt::format("<sub>Culprit job {} on {}: {}.</sub>\n\n", signature.job, escape(signature.testbed),
                        cost_text(signature.cost));
  }

  void operator()(const Edge& edge) {
    if (edge.frame == Edge::fold)
      text += edge.opens ? "<details><summary>" + edge.summary + "</summary>\n\n" : "</details>\n\n";
  }

  void operator()(Gap) {}
  void operator()(const BuildLog&) {}  // Its file is on another machine than the reader.
  void operator()(const Figure&) {}
};

}  // namespace

std::string to_markdown(const Document& document) {
  MarkdownDrawer drawer;
  document.draw(in_markdown, drawer);
  return drawer.text;
}

}  // namespace culprit::report
