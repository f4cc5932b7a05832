// The kinds of history on which the search is measured. Each has 256 commits.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "simulation/history.hpp"

namespace culprit::bisect::simulation {

struct Scenario {
  std::string_view name;
  std::function<FakeHistory(std::mt19937_64&)> plant;

  [[nodiscard]] FakeHistory make(std::uint64_t seed) const;
};

[[nodiscard]] std::span<const Scenario> scenarios();

// Any of the recorded and made-up noises, some with builds that have offsets, and no step or one.
[[nodiscard]] FakeHistory assorted_history(std::uint64_t seed, bool with_step);

// The same history with hints as strong as probes give, at one to four commits drawn at random.
[[nodiscard]] FakeHistory with_misleading_hints(FakeHistory history, std::uint64_t seed);

}  // namespace culprit::bisect::simulation
