#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "db/journal.hpp"
#include "report/results.hpp"

namespace culprit::jobs {

// Notices where the runs of one stage could not have shown a change, or print something that casts doubt on
// one.
class OutputWatch {
 public:
  struct Doubts {
    std::vector<std::string> caveats;
    bool may_hide_a_change = false;  // nobody may say "no change", and no gate may pass
  };

  // `config` must outlive the watch.
  explicit OutputWatch(const config::Config& config) : config_(config) {}

  void see(const db::Round& round);

  // `cases` have been judged between the two revisions. A `same` that the runs cannot support becomes
  // `unsure`.
  [[nodiscard]] Doubts weigh(const report::Revision& before, const report::Revision& after,
                             std::vector<report::CaseChange>& cases) const;

  // The part of that which concerns coarse timers. What it finds is worded to follow "the".
  [[nodiscard]] std::optional<std::string> doubt_timers(const report::Revision& before,
                                                        const report::Revision& after,
                                                        std::vector<report::CaseChange>& cases) const;

  static constexpr const char* timer_cure =
      "print more digits, time more work in each sample, or raise the threshold";

 private:
  const config::Config& config_;
  std::vector<db::Run> runs_;
};

}  // namespace culprit::jobs
