// What `culprit report` and `culprit serve` answer.
#pragma once

#include <string>

#include "report/page.hpp"

namespace culprit::report {

struct WrittenPages {
  std::string overview;  // its file
  long series = 0;
  long jobs = 0;

  static void fields(auto& self, auto&& field) {
    field("overview", self.overview);
    field("series", self.series);
    field("jobs", self.jobs);
  }
};

struct ServedPages {
  std::string url;

  static void fields(auto& self, auto&& field) { field("url", self.url); }
};

void draw(Page& page, const WrittenPages& pages);
void draw(Page& page, const ServedPages& pages);

}  // namespace culprit::report
