#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "db/records.hpp"

namespace culprit::engine {

// Follows the cases of one workload through their renames: a name that is new is paired with one that the
// same run lacks.
class Renames {
 public:
  // A case that may have taken another's place, as first seen. Nothing says that it is the same one.
  struct Replacement {
    Reading earlier;
    Reading later;
  };

  // `told` has old names with their new ones.
  explicit Renames(std::map<std::string, std::string> told = {}) : told_(std::move(told)) {}

  // Gives the run's cases the names under which they were first seen. So show it the latest revision first.
  void apply(Run& run);

  // Each other name of a case, with the one that it goes by.
  [[nodiscard]] const std::map<std::string, std::string>& followed() const { return followed_; }
  [[nodiscard]] std::vector<std::string> all_names_of(const std::string& name) const;
  [[nodiscard]] const std::vector<Replacement>& replacements() const { return replacements_; }

 private:
  using Readings = std::vector<const Reading*>;

  void learn(const Run& run);
  void pair_up(const Readings& unknown, const Readings& missing);
  void note_replacement(const Reading& earlier, const std::string& neighbour, const Readings& missing);
  [[nodiscard]] const std::string& usual_name(const std::string& name) const;

  struct Known {
    Reading reading;        // the first that decided it
    std::string neighbour;  // the case before it in that run
  };

  std::map<std::string, std::string> told_;
  std::map<std::string, Known> known_;
  std::map<std::string, std::string> followed_;
  std::vector<Replacement> replacements_;
};

}  // namespace culprit::engine
