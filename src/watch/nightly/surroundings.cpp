#include "watch/nightly/surroundings.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "base/text.hpp"

namespace culprit::watch {
namespace {

// The lines of `text` that `other` lacks.
std::string own_lines(const std::string& text, const std::string& other) {
  const auto shared = split_lines(other);
  std::vector<std::string> own;
  for (const auto line : split_lines(text)) {
    if (std::ranges::count(shared, line) == 0) own.emplace_back(line);
  }
  return join(own, "; ");
}

std::string clock_text(const std::optional<unsigned>& mhz) { return mhz ? fmt::format("{} MHz", *mhz) : ""; }

}  // namespace

Surroundings observe_surroundings(engine::Workspace& workspace, const std::string& compilers) {
  const auto machine = workspace.executor->machine();
  Surroundings seen{machine.gpu, machine.cpu, machine.driver, compilers};
  seen.kernel = machine.kernel;
  if (const auto state = workspace.executor->gpu_state()) {
    seen.sm_clock_mhz = state->sm_clock_mhz;
    seen.memory_clock_mhz = state->memory_clock_mhz;
    seen.throttling = join(state->throttling, ", ");
    seen.gpu_processes = std::ssize(state->processes);
  }
  return seen;
}

bool is_altered(const Surroundings& before, const Surroundings& after) {
  const auto make = [](const Surroundings& of) {
    return std::tie(of.gpu, of.cpu, of.driver, of.compilers, of.kernel);
  };
  return make(before) != make(after);
}

std::vector<std::string> differences(const Surroundings& before, const Surroundings& after) {
  std::vector<std::string> lines;
  const auto compare = [&](const char* what, const std::string& then, const std::string& now) {
    if (then != now)
      lines.push_back(
          fmt::format("{}: {}, now {}", what, then.empty() ? "none" : then, now.empty() ? "none" : now));
  };
  compare("GPU", before.gpu, after.gpu);
  compare("Driver", before.driver, after.driver);
  compare("Compilers", own_lines(before.compilers, after.compilers),
          own_lines(after.compilers, before.compilers));
  compare("SM clock", clock_text(before.sm_clock_mhz), clock_text(after.sm_clock_mhz));
  compare("Memory clock", clock_text(before.memory_clock_mhz), clock_text(after.memory_clock_mhz));
  compare("Throttling", before.throttling, after.throttling);
  compare("Other processes on the GPU", std::to_string(before.gpu_processes),
          std::to_string(after.gpu_processes));
  compare("CPU", before.cpu, after.cpu);
  compare("Linux", before.kernel, after.kernel);
  return lines;
}

}  // namespace culprit::watch
