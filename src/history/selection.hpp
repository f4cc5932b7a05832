// Which part of the history a query is about.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "db/history.hpp"

namespace culprit::history {

// What is empty picks everything.
struct HistoryFilter {
  std::vector<std::string> cases;  // globs
  std::vector<std::string> metrics;
  std::vector<std::string> workloads;
  std::vector<std::string> testbeds;  // globs, or any part of a testbed's name in any letter case
  std::string range;                  // "OLD..NEW", which leaves out OLD as git does, or one revision
  std::optional<Time> since;          // of the commit; both are included
  std::optional<Time> until;
};

// "NVIDIA H100, Intel Xeon 8480".
[[nodiscard]] std::string label_of(const Testbed& testbed);

// Throws for a pattern that matches nothing.
[[nodiscard]] std::vector<db::Series> select_series(const db::Database& database,
                                                    const HistoryFilter& filter);

// For each of `commits`, which are in order, whether the filter picks it. Only a revision that is not one of
// them, such as a tag, needs the repository.
[[nodiscard]] std::vector<bool> select_commits(const std::vector<db::Commit>& commits,
                                               const config::Config& config, const HistoryFilter& filter);

// The hash of the stored commit that `revision` names, abbreviated or not, or else the repository's answer.
[[nodiscard]] std::string find_revision(const std::vector<db::Commit>& commits, const config::Config& config,
                                        const std::string& revision);

// Reads a date for --since or --until. A day without a time lasts to its end for the latter.
enum class Bound { since, until };
[[nodiscard]] Time read_date(const std::string& text, Bound bound);

}  // namespace culprit::history
