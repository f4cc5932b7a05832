// Whether the machine has moved: one revision's runs tonight, against its runs on the night before.
// These were not made side by side, so only a large and clear difference counts, and never against a commit.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "db/journal.hpp"
#include "engine/thresholds.hpp"

namespace culprit::watch {

// Where a case stood on one night.
struct Level {
  CaseName name;
  std::string workload_hash;
  bool higher_is_better = false;
  double value = 0;  // the median run
  double noise = 0;  // as a logarithm: between runs, and between nights once those are known

  static void fields(auto& self, auto&& field) {
    CaseName::fields(self.name, field);
    field("workload_hash", self.workload_hash);
    field("higher_is_better", self.higher_is_better);
    field("value", self.value);
    field("noise", self.noise);
  }
};

// In the order of their names.
using Levels = std::vector<Level>;

// Of the cases that count, from the runs of `commit` among these steps.
[[nodiscard]] Levels levels_of(const config::Config& config, const std::vector<Step>& steps,
                               const std::string& commit);

// The cases that have left their earlier level. Where the machine is known to be `altered`, a smaller
// difference counts, and one for the better too.
[[nodiscard]] Changes shifts(const config::Config& config, const Levels& earlier, const Levels& now,
                             bool altered);

// Gives the head's levels the noise that the base has shown from `earlier` to `now`.
void learn_noise(const config::Config& config, const Levels& earlier, const Levels& now, Levels& head);

}  // namespace culprit::watch
