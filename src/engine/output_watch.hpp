#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "db/journal.hpp"
#include "model/results.hpp"

namespace culprit::engine {

// Notices where the runs of one stage could not have shown a change, or print something that casts doubt on
// one.
class OutputWatch {
 public:
  struct Doubts {
    Caveats caveats;
    bool may_hide_a_change = false;  // nobody may say "no change", and no gate may pass
  };

  // `config` must outlive the watch.
  explicit OutputWatch(const config::Config& config) : config_(config) {}

  void see(const Round& round);

  // `cases` have been judged between the two revisions. A `same` that the runs cannot support becomes
  // `unsure`.
  [[nodiscard]] Doubts weigh(const Revision& before, const Revision& after, Changes& cases) const;

  // The part of that which concerns coarse timers. What it finds is worded to follow "the".
  [[nodiscard]] std::optional<std::string> doubt_timers(const Revision& before, const Revision& after,
                                                        Changes& cases) const;

  static constexpr const char* timer_cure =
      "print more digits, time more work in each sample, or raise the threshold";

 private:
  const config::Config& config_;
  std::vector<Run> runs_;
};

}  // namespace culprit::engine
