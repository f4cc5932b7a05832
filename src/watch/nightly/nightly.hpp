#pragma once

#include <filesystem>
#include <functional>

#include "engine/workspace.hpp"
#include "model/alerts.hpp"

namespace culprit::watch {

// Held for as long as a nightly with this config runs.
[[nodiscard]] std::filesystem::path nightly_lock_file(const config::Config& config);

// Finishes the last night if it was cut short, then fetches the branch and does tonight's. An Error on the
// way becomes the result's `error`. What `print` was not given, as after a crash, is in the next result.
void run_nightly(engine::Workspace& workspace, const std::function<void(const NightlyResult&)>& print);

}  // namespace culprit::watch
