#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/page.hpp"

namespace culprit::report {

struct KeptBuild {
  std::string commit;  // empty for a copy of the suite, or a build that never finished
  std::uintmax_t bytes = 0;
  double idle_seconds = 0;
  std::string folder;

  static void fields(auto& self, auto&& field) {
    field("commit", self.commit);
    field("bytes", self.bytes);
    field("idle_seconds", self.idle_seconds);
    field("folder", self.folder);
  }
};

struct CacheReport {
  std::vector<KeptBuild> kept;  // the most recently used first
  std::vector<KeptBuild> removed;
  std::uintmax_t limit_bytes = 0;

  static void fields(auto& self, auto&& field) {
    field("kept", self.kept);
    field("removed", self.removed);
    field("limit_bytes", self.limit_bytes);
  }
};

void draw(Page& page, const CacheReport& cache);

}  // namespace culprit::report
