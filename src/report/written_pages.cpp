#include "report/written_pages.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace culprit::report {

void draw(Page& page, const WrittenPages& pages) {
  page.line(
      fmt::format("Wrote the pages of {} series and {}. Open", pages.series, count_of(pages.jobs, "job")));
  page.line(pages.overview, Tone::strong, 2);
}

void draw(Page& page, const ServedPages& pages) {
  page.line(fmt::format("Serving {} until Ctrl-C", pages.url));
}

}  // namespace culprit::report
