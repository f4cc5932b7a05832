#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "base/file_lock.hpp"
#include "demo/history.hpp"
#include "model/demo.hpp"

namespace culprit::demo {

// Why the CUDA library cannot be built and run here, as the start of a sentence. Nothing if it can.
[[nodiscard]] std::optional<std::string> obstacle_to_cuda();

// Takes a folder for one demo at a time. It must be new, empty or an earlier demo's: any other is refused.
[[nodiscard]] FileLock claim_folder(const std::filesystem::path& folder);

// Writes the library's repository, its suite and a config.yaml for the two into a claimed folder.
// An earlier demo's state goes, unless it holds an unfinished bisection of the same sample.
[[nodiscard]] DemoSample write_sample(const std::filesystem::path& folder, Backend backend,
                                      const std::set<std::string>& kinds);

// Runs the bisection. If that throws or is killed, the same demo can go on from there.
[[nodiscard]] BisectResult resumably(const DemoSample& sample, const std::function<BisectResult()>& bisect);

// Notes which planted commits the bisection named, and whom else it blamed.
[[nodiscard]] DemoResult judge(DemoSample sample, BisectResult bisection);

}  // namespace culprit::demo
