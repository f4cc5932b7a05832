// Noise to replay: what each of many processes of one unchanged build measured.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace culprit::bisect::simulation {

// One value a process, in the order run, with a median near 1. A job that outlasts it starts over.
using Trace = std::vector<double>;

// From tests/bisect/noise/MACHINE.csv.
[[nodiscard]] const Trace& recorded(const std::string& machine, const std::string& case_name);

// `size` is the usual spread, as a fraction.
[[nodiscard]] Trace bell_curve(double size, std::uint64_t seed);
// Two modes, 8 sizes apart, in stretches of a few runs.
[[nodiscard]] Trace two_modes(double size, std::uint64_t seed);
// Cauchy's distribution, three times as long on the slow side.
[[nodiscard]] Trace heavy_tails(double size, std::uint64_t seed);
// A random walk of one size a run, with a jump of 10 sizes every 40 runs or so.
[[nodiscard]] Trace drifting(double size, std::uint64_t seed);

}  // namespace culprit::bisect::simulation
