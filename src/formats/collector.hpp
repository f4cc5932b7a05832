#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>

#include "formats/reading.hpp"

namespace culprit::formats {

// Whether a metric is the one that a format decides by. A case's first `main` metric decides; in a case
// with none, its first `fallback` does.
enum class Role { extra, fallback, main };

struct Metric {
  std::string name;
  Unit unit;
  Role role = Role::extra;
  Better better = unit.better();
};

// A metric that is named after its unit. A time decides if the case has one, else the first of them.
[[nodiscard]] Metric metric_of(const Unit& unit);

// A user's own number, of which only the name is known. Higher is better if the name suggests a rate.
[[nodiscard]] Metric counter_metric(std::string_view name);

[[nodiscard]] Metric allocations_metric();

// Throws for a name that is longer than the limit.
void check_name(std::string_view name);

// Gathers what a format reads, and keeps Reading's promises for it.
class Collector {
 public:
  // Says that the output is in this format, even if no case of it gives a reading.
  void claim() { claimed_ = true; }

  // Adds a sample, given in the metric's unit. One that is not finite, or a negative time, is a note.
  void add(std::string_view case_name, const Metric& metric, double value);

  // `what` continues a sentence that starts with the case's name: "was skipped".
  void note(std::string_view case_name, std::string_view what, std::string_view reason = {});

  [[nodiscard]] bool claimed() const { return claimed_; }
  [[nodiscard]] Parsed finish(std::string_view format) &&;

 private:
  struct Case {
    std::vector<std::size_t> readings;
    std::size_t decider = 0;
    Role decider_role = Role::extra;
  };

  Reading& reading_for(std::string_view case_name, const Metric& metric);

  Parsed parsed_;
  std::unordered_map<std::string, Case> cases_;
  std::pair<const std::string, Case>* last_case_ = nullptr;
  bool claimed_ = false;
};

}  // namespace culprit::formats
