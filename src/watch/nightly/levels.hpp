// Whether the machine has moved: one revision's runs tonight, against its runs on the night before.
// These were not made side by side, so only a large and clear difference counts, and never against a commit.
#pragma once

#include <string>
#include <vector>

#include "engine/thresholds.hpp"
#include "model/run.hpp"
#include "model/watch.hpp"

namespace culprit::watch {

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
