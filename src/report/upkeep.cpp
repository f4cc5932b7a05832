#include <set>

#include <fmt/format.h>

#include "base/averages.hpp"
#include "base/csv_text.hpp"
#include "base/duration.hpp"
#include "base/text.hpp"
#include "report/parts.hpp"
#include "report/results.hpp"
#include "wording/words.hpp"

namespace culprit::report {
namespace {

std::string text_of(const TableValue& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&value)) return fmt::to_string(*real);
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : "";
}

std::string size_text(std::uintmax_t bytes) { return format_value(static_cast<double>(bytes), "B"); }

std::string total_text(const std::vector<KeptBuild>& builds) {
  std::uintmax_t bytes = 0;
  for (const auto& build : builds) bytes += build.bytes;
  return fmt::format("{} ({})", count_of(std::ssize(builds), "folder"), size_text(bytes));
}

Document one_paragraph(std::string text) {
  Document document;
  document.paragraph(std::move(text));
  return document;
}

}  // namespace

Document document_of(const ImportResult& result) {
  const auto source =
      fmt::format("{} over {}", count_of(result.cases, "case"), count_of(result.commits, "commit"));
  Document document(result.added == 0
                        ? fmt::format("Nothing new: the history already has the file's {}.", source)
                        : fmt::format("Imported {} of {}.", count_of(result.added, "sample"), source));
  if (result.added > 0) {
    if (result.known > 0)
      document.line(fmt::format("Skipped {} that the history already had.", result.known));
    document.line("See them with culprit history, and their steps with culprit changes.", Tone::faint);
  }
  document.add(Notes{sentences_of(result.caveats)});
  return document;
}

Document document_of(const WrittenFile& result) {
  return one_line(fmt::format("Wrote {}, {}.", result.file, size_text(result.bytes)));
}

Document document_of(const RenameResult& result) {
  return one_paragraph(result.from == result.to
                           ? fmt::format("{} has a history of its own again.", result.from)
                           : fmt::format("The history now shows {} as {}.", result.from, result.to));
}

Document document_of(const DropResult& result) {
  const auto runs = count_of(result.runs, "run");
  return one_paragraph(
      result.dropped
          ? fmt::format("Dropped {} from the history. The same command with --undo reverses it.", runs)
          : fmt::format("Put {} back into the history.", runs));
}

Document document_of(const CacheReport& cache) {
  Document document(
      fmt::format("Kept {} under a limit of {}", total_text(cache.kept), size_text(cache.limit_bytes)));
  if (!cache.removed.empty()) document.paragraph("Removed " + total_text(cache.removed));
  if (cache.kept.empty()) return document;
  Table table{.columns = {{"commit", Column::commits}, {"size"}, {"unused for"}},
              .most_rows = 40,
              .rest = "more folder"};
  for (const auto& build : cache.kept) {
    table.rows.push_back({{build.commit.empty() ? "(other)" : short_hash(build.commit)},
                          {size_text(build.bytes)},
                          {format_duration(Seconds(build.idle_seconds))}});
  }
  document.gap();
  document.add(std::move(table));
  return document;
}

Document document_of(const ParseResult& result) {
  std::set<std::string_view> cases;
  Table table{{{"case", Column::names},
               {"metric", Column::words},
               {"median"},
               {"samples"},
               {"better", Column::words}}};
  const std::string* last_name = nullptr;
  for (const auto& reading : result.readings) {
    cases.insert(reading.name);
    const Tone tone = reading.decides ? Tone::plain : Tone::faint;
    const bool repeats = last_name != nullptr && *last_name == reading.name;
    last_name = &reading.name;
    table.rows.push_back({{repeats ? "" : reading.name},
                          {reading.metric + (reading.decides ? " *" : ""), tone},
                          {format_value(median(reading.values), reading.unit), tone},
                          {std::to_string(reading.values.size()), tone},
                          {reading.better, tone}});
  }
  Document document(fmt::format("Read {} as {}", count_of(std::ssize(cases), "case"), result.format));
  if (!result.readings.empty()) {
    document.gap();
    document.add(std::move(table));
    document.gap();
    document.line("* decides; --metric picks another", Tone::faint, 2);
  }
  document.add(Notes{sentences_of(result.caveats)});
  return document;
}

Document document_of(const WrittenPages& pages) {
  auto document = one_line(
      fmt::format("Wrote the pages of {} series and {}. Open", pages.series, count_of(pages.jobs, "job")));
  document.line(pages.overview, Tone::strong, 2);
  return document;
}

Document document_of(const ServedPages& pages) { return one_line("Serving " + pages.url + " until Ctrl-C"); }

Document document_of(const culprit::Table& answer) {
  Table table{.indent = 0, .fits_page = false};  // A query's rows stay one a line, however wide.
  for (const auto& name : answer.columns) table.columns.push_back({name, Column::words});
  for (const auto& values : answer.rows) {
    auto& row = table.rows.emplace_back();
    for (const auto& value : values) row.push_back({text_of(value)});
  }
  Document document;
  document.add(std::move(table));
  return document;
}

std::string csv_row(const std::vector<TableValue>& values) {
  std::vector<std::string> cells;
  for (const auto& value : values) {
    cells.push_back(std::holds_alternative<std::string>(value) ? csv_cell(text_of(value)) : text_of(value));
  }
  return join(cells, ",") + "\n";
}

}  // namespace culprit::report
