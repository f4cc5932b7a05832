#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/error.hpp"
#include "formats/reading.hpp"

namespace culprit::formats {

// Whether a metric is the one that a format decides by. A case's first `main` metric decides; in a case
// with none, its first `fallback` does.
enum class Role { extra, fallback, main };

struct Metric {
  std::string name;
  Unit unit;
  Role role = Role::extra;
  std::optional<Better> better;  // where the tool or the user says; else the names tell
};

// A metric that is named after its unit. A time decides if the case has one, else the first of them.
[[nodiscard]] Metric metric_of(const Unit& unit);

// A user's own number, of which only the name is known.
[[nodiscard]] Metric counter_metric(std::string_view name);

[[nodiscard]] Metric allocations_metric();

// Throws for a name that is longer than the limit.
void check_name(std::string_view name);

// Keeps apart the cases to which one run of a tool gives one name: the second is "name #2".
class Namesakes {
 public:
  [[nodiscard]] std::string next(std::string_view name);
  [[nodiscard]] static std::string numbered(std::string_view name, std::size_t place);

 private:
  std::map<std::string, std::size_t> seen_;
};

// Gathers what a format reads, and keeps Reading's promises for it.
class Collector {
 public:
  // Says that the output is in this format, even if no case of it gives a reading.
  void claim() { claimed_ = true; }

  // Adds a sample, given in the metric's unit. One that is not finite, or a negative time, is a note.
  // `step` is what its last printed digit is worth.
  void add(std::string_view case_name, const Metric& metric, double value, double step = 0);
  void add(std::string_view case_name, const Metric& metric, std::string_view printed);

  // The tool says that the case failed. It gives no reading, whatever is added before or after.
  void fail(std::string_view case_name, std::string_view reason = {});

  // A note that is a failure unless the case gets a reading of at least this role.
  void fail_unless_measured(std::string_view case_name, std::string_view what, std::string_view reason,
                            Role role);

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

  void add_failure(Note note);

  Parsed parsed_;
  std::set<std::string> failed_;
  std::map<std::string, std::pair<Note, Role>> doubted_;
  std::unordered_map<std::string, Case> cases_;
  std::pair<const std::string, Case>* last_case_ = nullptr;
  bool claimed_ = false;
};

// The error for an output that is past a limit.
[[nodiscard]] Error too_many(std::string_view what, std::size_t limit);

}  // namespace culprit::formats
