#pragma once

#include <compare>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "bisect/conclusion.hpp"
#include "config/config.hpp"
#include "db/records.hpp"
#include "jobs/case_name.hpp"
#include "report/results.hpp"

namespace culprit::jobs {

// The search knows cases by number. This gives the numbers out, to the readings that the settings let count.
class CaseTable {
 public:
  // A case that changes its unit is another case, which one end lacks.
  struct Key {
    std::size_t workload = 0;
    std::string name;
    std::string metric;
    std::string unit;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  explicit CaseTable(const config::Config& config, Focus focus = {})
      : config_(config), focus_(std::move(focus)) {}

  // The reading's number, if it counts. `on_new` hears of a case when it gets its number.
  [[nodiscard]] std::optional<bisect::CaseId> number(std::size_t workload, const db::Reading& reading,
                                                     const std::function<void(const bisect::Case&)>& on_new);

  [[nodiscard]] const Key& operator[](bisect::CaseId id) const { return keys_.at(id); }
  [[nodiscard]] std::size_t size() const { return keys_.size(); }

  // The names to give a workload's filter for these cases. No cases and no names each stand for all.
  [[nodiscard]] std::vector<std::string> filter(std::size_t workload,
                                                const std::vector<bisect::CaseId>& cases) const;

  // An error if --case or --metric matches nothing of what was read, or nothing that was read counts.
  [[nodiscard]] std::optional<Error> unmatched_selection() const;

  [[nodiscard]] std::string label(bisect::CaseId id) const;
  [[nodiscard]] report::CaseChange describe(const bisect::Change& change) const;

  // The worst first.
  [[nodiscard]] std::vector<report::CaseChange> describe(const std::vector<bisect::Change>& changes) const;

 private:
  const config::Config& config_;
  Focus focus_;
  std::map<Key, std::optional<bisect::CaseId>> seen_;
  std::vector<Key> keys_;
  std::vector<bool> higher_is_better_;
};

}  // namespace culprit::jobs
