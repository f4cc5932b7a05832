#include "report/parsed.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/averages.hpp"
#include "base/text.hpp"
#include "report/terminal.hpp"
#include "wording/words.hpp"

namespace culprit::report {
void draw(Page& page, const ParseResult& result) {
  std::set<std::string_view> cases;
  std::vector<Row> rows(1);
  for (const auto* heading : {"case", "metric", "median", "samples", "better"})
    rows[0].push_back({heading, Tone::faint});
  const std::string* last_name = nullptr;
  for (const auto& reading : result.readings) {
    cases.insert(reading.name);
    const Tone tone = reading.decides ? Tone::plain : Tone::faint;
    const bool repeats = last_name != nullptr && *last_name == reading.name;
    last_name = &reading.name;
    rows.push_back({{repeats ? "" : reading.name},
                    {reading.metric + (reading.decides ? " *" : ""), tone},
                    {format_value(median(reading.values), reading.unit), tone},
                    {std::to_string(reading.values.size()), tone},
                    {reading.better, tone}});
  }
  page.paragraph(fmt::format("Read {} as {}", count_of(std::ssize(cases), "case"), result.format),
                 Tone::strong);
  if (!result.readings.empty()) {
    page.gap();
    page.table(rows, "llrrl");
    page.gap();
    page.line("* decides; --metric picks another", Tone::faint, 2);
  }
  draw_caveats(page, result.caveats);
}

}  // namespace culprit::report
