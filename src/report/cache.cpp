#include "report/cache.hpp"

#include <fmt/core.h>

#include "base/duration.hpp"
#include "base/text.hpp"
#include "wording/words.hpp"

namespace culprit::report {
namespace {

std::string size_text(std::uintmax_t bytes) { return format_value(static_cast<double>(bytes), "B"); }

std::string total_text(const std::vector<KeptBuild>& builds) {
  std::uintmax_t bytes = 0;
  for (const auto& build : builds) bytes += build.bytes;
  return fmt::format("{} ({})", count_of(std::ssize(builds), "folder"), size_text(bytes));
}

}  // namespace

void draw(Page& page, const CacheReport& cache) {
  constexpr std::size_t most_rows = 40;
  page.paragraph(
      fmt::format("Kept {} under a limit of {}", total_text(cache.kept), size_text(cache.limit_bytes)),
      Tone::strong);
  if (!cache.removed.empty()) page.paragraph("Removed " + total_text(cache.removed));
  if (cache.kept.empty()) return;
  std::vector<Row> rows{{{"commit", Tone::faint}, {"size", Tone::faint}, {"unused for", Tone::faint}}};
  for (const auto& build : cache.kept) {
    if (rows.size() > most_rows) break;
    rows.push_back({{build.commit.empty() ? "(other)" : short_hash(build.commit)},
                    {size_text(build.bytes)},
                    {format_duration(Seconds(build.idle_seconds))}});
  }
  page.gap();
  page.table(rows, "lrr");
  if (cache.kept.size() > most_rows)
    page.line(fmt::format("and {} more", cache.kept.size() - most_rows), Tone::faint, 2);
}

}  // namespace culprit::report
