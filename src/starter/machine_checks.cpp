#include "starter/machine_checks.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "gpu/device.hpp"
#include "wording/words.hpp"

namespace culprit::starter {
namespace {

namespace fs = std::filesystem;

// The builds of a bisection of a thousand commits, and those that must be there at once to confirm a culprit.
constexpr std::uintmax_t usual_builds = 12;
constexpr std::uintmax_t fewest_builds = 4;

std::string size_text(std::uintmax_t bytes) { return format_value(static_cast<double>(bytes), "B"); }

Check check_use(const gpu::DeviceState& state) {
  std::vector<std::string> ids;
  for (const auto id : state.processes) ids.push_back(std::to_string(id));
  if (!ids.empty()) {
    return {
        "gpu", Health::warning, "other processes are using it: pid " + listing(ids),
        "they can slow a launch a hundredfold; wait for them, or pick a free GPU with CUDA_VISIBLE_DEVICES"};
  }
  if (!state.throttling.empty()) {
    return {"gpu", Health::warning, "its clocks are held down by " + listing(state.throttling),
            "timings will drift; `nvidia-smi -q -d PERFORMANCE` says more"};
  }
  return {"gpu", Health::ok, "no other process is using it"};
}

}  // namespace

std::vector<Check> check_gpus(lab::Executor& executor) {
  const auto machine = executor.machine();
  if (machine.gpu.empty()) {
    return {{"gpu", Health::warning, "none is visible, so only the CPU can be timed",
             "if there should be one, check nvidia-smi and CUDA_VISIBLE_DEVICES"}};
  }
  std::vector<Check> checks{{"gpu", Health::ok, fmt::format("{}, driver {}", machine.gpu, machine.driver)}};
  if (const auto state = executor.gpu_state()) checks.push_back(check_use(*state));
  return checks;
}

Check check_disk(const config::Config& config, const fs::path& build_folder) {
  const auto size = folder_size(build_folder), free = fs::space(build_folder).available;
  const auto limit = config.build.cache_limit_bytes;
  const auto detail = fmt::format("a build takes {}, and {} is free", size_text(size), size_text(free));
  if (free < std::min(usual_builds * size, std::max(limit, fewest_builds * size))) {
    return {"disk", Health::warning, detail, "a bisection may fill the disk; put --state on a larger one"};
  }
  if (limit < fewest_builds * size) {
    return {"disk", Health::warning, detail + ", but the cache holds " + size_text(limit),
            "raise build.cache_limit, or a bisection will build some commits twice"};
  }
  return {"disk", Health::ok, detail};
}

}  // namespace culprit::starter
