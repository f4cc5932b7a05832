#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "config/config.hpp"
#include "db/journal.hpp"
#include "model/caveat.hpp"

namespace culprit::engine {

// How the name of a stage starts that measures mixes of hunks. Those are no commits of the user's, so no
// caveat names them.
inline constexpr std::string_view stage_of_mixes = "hunks";

// Notices when a case itself changes between a job's revisions: it goes missing, or gets another unit or
// another number of samples. The search copes with each, but the benchmark may no longer measure the same.
class CaseWatch {
 public:
  // `config` must outlive the watch.
  explicit CaseWatch(const config::Config& config) : config_(config) {}

  void see(const Round& round);

  // At most one for each of the three kinds.
  [[nodiscard]] Caveats caveats() const;

 private:
  struct Case {
    std::map<std::string, std::set<std::string>> units;  // of the metrics that count, by commit
    std::map<std::string, std::size_t> samples;          // how many a run has, by commit
    std::set<std::string> missing_at;
    bool one_sided = false;      // an end lacks it, which the search reports
    bool stops_by_time = false;  // its number of samples varies at one commit too, and so means nothing
  };

  using Key = std::pair<std::string, std::string>;  // workload, case

  // Returns the run's cases that count.
  std::set<std::string> see(const Run& run);

  [[nodiscard]] static std::optional<Caveat> describe_gaps(const std::string& name, const Case& seen);
  [[nodiscard]] static std::optional<Caveat> describe_units(const std::string& name, const Case& seen);
  [[nodiscard]] static std::optional<Caveat> describe_samples(const std::string& name, const Case& seen);

  const config::Config& config_;
  std::map<Key, Case> cases_;
};

}  // namespace culprit::engine
