#pragma once

#include <compare>
#include <cstddef>
#include <string>
#include <tuple>
#include <vector>

#include "model/fields.hpp"

namespace culprit {

// A commit, together with the toolchain that builds it.
struct Revision {
  std::string commit;
  std::string toolchain;  // its name in the config, or empty for the machine's own
  std::string name;       // as the user gave it, if they did; it makes no other revision

  friend auto operator<=>(const Revision& a, const Revision& b) {
    return std::tie(a.commit, a.toolchain) <=> std::tie(b.commit, b.toolchain);
  }
  friend bool operator==(const Revision& a, const Revision& b) { return std::is_eq(a <=> b); }

  CULPRIT_FIELDS(name, commit, toolchain)
};

// "main", "a41c9e7" for a full hash, "main@cuda-13.0".
[[nodiscard]] std::string revision_label(const Revision& revision);

struct ChangedFile {
  std::string path;
  long added = 0;
  long removed = 0;

  CULPRIT_FIELDS(path, added, removed)
};

struct CommitSummary {
  std::string commit;
  std::string subject;
  std::string author;
  std::string date;                // 2026-03-14
  std::vector<ChangedFile> files;  // only for a culprit

  CULPRIT_FIELDS(commit, subject, author, date, files)
};

}  // namespace culprit
