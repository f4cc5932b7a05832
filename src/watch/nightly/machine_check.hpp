#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/job.hpp"
#include "model/watch.hpp"

namespace culprit::watch {

struct MachineCheck {
  Levels levels;  // of tonight's head, for the next night
  Surroundings surroundings;
  std::optional<Alert> alert;  // if the watch's last head has moved
};

// Looks at tonight's runs of the last head, which are among `steps`, and confirms a shift on fresh runs.
// Nothing if the budget ends those.
[[nodiscard]] std::optional<MachineCheck> check_machine(engine::Workspace& workspace, engine::Job& job,
                                                        const Watch& watch, const std::string& head,
                                                        const std::vector<Step>& steps);

}  // namespace culprit::watch
